// The rule `missing-env`, with its explanation, its example and its check.
import { readString } from '../../state/schema';
import { unknownInText } from '../../template';
import { entryOf } from '../../yaml';
import { commentNote } from '../analysis/templates';
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const missingEnv: Rule = {
  code: 'missing-env',
  severity: 'warning',
  summary: 'A required OS variable is not set.',
  explanation: `helmfile fails where \`requiredEnv\`, or an item of a release's \`env\`, names a
variable that is not set. This is a warning because CI or your shell may supply it; what depends on
the value is not checked meanwhile. The setting \`helmfileWorkspace.env\` adds variables.`,
  example: {
    'helmfile.yaml.gotmpl': `releases:
  - name: web
    chart: ./chart
    version: {{ requiredEnv "WEB_VERSION" }}
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('template')) {
      if (fault.fault.kind !== 'missing-env') continue;
      const { name } = fault.fault;
      const message = describe(name, 'unset or empty') + commentNote(context, fault);
      yield { span: fault.origin, message, subject: name };
    }
    const { variables } = context.load.options;
    if (!variables) return;
    for (const { release } of context.deployed) {
      for (const item of release.lists.get('env') ?? []) {
        const node = entryOf(item, 'value')?.value;
        const name = readString(node);
        if (!node || !name || unknownInText(name) || Object.hasOwn(variables, name)) continue;
        yield { span: node.origin, message: describe(name, 'not set'), subject: name };
      }
    }
  },
};

function describe(name: string, problem: string): string {
  return `The variable ${quote(name)} is ${problem} here, and helmfile fails without it. Set it wherever helmfile runs.`;
}
