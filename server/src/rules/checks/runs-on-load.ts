// The rule `runs-on-load`, with its explanation, its example and its check.
import { readString } from '../../state/schema';
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const runsOnLoad: Rule = {
  code: 'runs-on-load',
  severity: 'hint',
  summary: 'Merely reading this file with helmfile runs a program, where one would not expect it.',
  explanation: `Every helmfile command, \`list\` included, runs the \`helmBinary\` that a file names, and
an \`exec\` in a release's fields runs even in a plain \`.yaml\`, several times over. Look twice before
running helmfile on a file from someone else. This extension runs neither while it checks.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    labels:
      built: '{{ exec "echo" (list "today") | trim }}'
`,
  },
  *check(context) {
    for (const { state } of context.visits) {
      const binary = state.fields.get('helmBinary')?.value;
      const path = readString(binary);
      if (binary && path && /^[^/].*\//.test(path)) {
        const message = `Every helmfile command runs ${quote(path)}, even \`helmfile list\`.`;
        yield { span: binary.origin, message };
      }
      if (state.parts.some(({ rendered }) => rendered)) continue;
      for (const { renderedFields } of state.releases) {
        for (const { name, span } of renderedFields.flatMap(
          ({ rendering }) => rendering.programs,
        )) {
          yield {
            span,
            message: `Although this file is plain YAML, every helmfile command runs ${quote(name)} here.`,
          };
        }
      }
    }
  },
};
