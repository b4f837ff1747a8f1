// The rule `part-order`, with its explanation, its example and its check.
import { settingsOf } from '../../state';
import type { RuleContext, FaultWithOwner } from '../core/context';
import { atFault, type Rule } from '../core/rule';
import { moveUp, insertPartSeparator } from '../fixes/parts';

export const partOrder: Rule = {
  code: 'part-order',
  severity: 'error',
  summary: 'The top-level keys are missing, in the wrong order, or in the wrong part.',
  explanation: `Before it renders a state file, helmfile scans its raw lines for keys that start in
the first column. It needs at least one. \`bases\` and \`environments\` must come before the first
\`releases\`, and a line that holds only \`---\` must stand between \`environments\` and \`releases\`.
The scan knows nothing of template conditions, and cannot read UTF-16 or a key that follows a
byte-order mark. With helmfile 0.x a wrong order is a warning.`,
  example: {
    'helmfile.yaml': `environments:
  default: {}
releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('no-top-level-key')) {
      const isBroken = (each: FaultWithOwner<'yaml'>) =>
        each.fault.origin.file === fault.origin.file;
      // Broken syntax, such as a lost colon, is what hides the key.
      if (fault.cause === 'other' && context.faultsOf('yaml').some(isBroken)) continue;
      const message = noKey[fault.cause];
      yield { ...atFault(fault), message };
    }
    for (const { fault } of context.faultsOf('key-after-releases')) {
      const { origin, key, releases } = fault;
      yield {
        ...atFault(fault),
        message: `\`${key}\` must come before the first \`releases\` of the file. Move it up.${migrationNote(context)}`,
        related: [{ span: releases, message: 'The first `releases` is here.' }],
        fixes: () => [moveUp(context.textOf(origin.file), origin, key, releases)],
      };
    }
    for (const { fault } of context.faultsOf('environments-with-releases')) {
      const { origin, environments, releases } = fault;
      if (environments.start > releases.start) continue;
      const text = context.textOf(origin.file);
      yield {
        ...atFault(fault),
        message: `\`environments\` and \`releases\` cannot share a part. Put a line with nothing but \`---\` between them.${migrationNote(context)}`,
        related: [{ span: environments, message: '`environments` is here.' }],
        fixes: () => [
          insertPartSeparator(text, environments, releases) ??
            moveUp(text, environments, 'environments', releases),
        ],
      };
    }
  },
};

const noKey = {
  empty:
    'helmfile refuses a state file with no keys. Add one, such as `releases: []`, or delete the file.',
  'utf-8-bom':
    'The file starts with a byte-order mark, which hides its only top-level key from helmfile. Save it as UTF-8 without BOM.',
  'utf-16':
    'The file is saved as UTF-16, in which helmfile finds no top-level key. Save it as UTF-8.',
  other:
    'helmfile needs a top-level key, such as `releases:`, at the start of a line. One that is indented, in JSON or written by a template does not count.',
};

function migrationNote({ load }: RuleContext): string {
  return settingsOf(load.options).isVersion0
    ? ' Your helmfile 0.x allows this, and helmfile 1 will not.'
    : '';
}
