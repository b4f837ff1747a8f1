// The rule `environment-skipped`, with its explanation, its example and its check.
import type { Span } from '../../text/spans';
import type { RuleContext } from '../core/context';
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const environmentSkipped: Rule = {
  code: 'environment-skipped',
  severity: 'warning',
  summary: 'A sub-helmfile is left out of an environment that its includer has.',
  explanation: `helmfile skips a state file that does not declare the chosen environment, with all its
sub-helmfiles, and says nothing. The name must be in the file's first \`environments\`; an empty
entry is enough. A file with no \`environments\` loads only in \`default\`, or when its \`helmfiles\`
item hands it \`values\`.`,
  example: {
    'helmfile.yaml': `environments:
  production: {}
helmfiles:
  - apps.yaml
`,
    'apps.yaml': `releases:
  - name: web
    chart: ./chart
`,
  },
  *check(context) {
    const { load } = context;
    for (const { state, include } of load.visits) {
      if (!state.skipped || !(include ?? isDeclaredLater(context, state.skipped.origin))) continue;
      const cause =
        state.skipped.reason === 'no-environments'
          ? 'it declares no `environments`'
          : 'its first `environments` lacks that name';
      yield {
        span: state.skipped.origin,
        subject: load.environment,
        message: `helmfile silently leaves this file out of the environment ${quote(load.environment)}, because ${cause}. Declare the environment here.`,
        related: include && [
          { span: include.reference.path.origin, message: 'The file is included here.' },
        ],
      };
    }
  },
};

/**
 * Whether a later `environments` declares the chosen one. Loading stops at the first, so a later
 * one is only in the text.
 */
function isDeclaredLater(context: RuleContext, first: Span): boolean {
  const [, ...later] = context
    .textOf(first.file)
    .slice(first.end)
    .split(/^environments:/m);
  const key = `${context.load.environment}:`;
  return later.some((text) => text.split('\n').some((line) => line.trimStart().startsWith(key)));
}
