// The rule `placeholder-environment`, with its explanation, its example and its check.
import { placeholdersOf } from '../../state';
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const placeholderEnvironment: Rule = {
  code: 'placeholder-environment',
  severity: 'information',
  summary: 'An environment is plainly not meant for use, and is not checked.',
  explanation: `Some files declare an environment, mostly \`default\`, only so that a run without \`-e\`
fails. It has no values and a \`kubeContext\` such as \`INVALID\` or \`do-not-use\`, or the file calls
\`fail\` for its name. It gets this notice in place of its errors, and is checked only while it is
selected. To leave any other environment unchecked, list it in the setting \`environments.unchecked\`,
or give it to \`helmfile-ls check --unchecked-environment\`.`,
  example: {
    'helmfile.yaml': `environments:
  default:
    kubeContext: INVALID
  staging:
    kubeContext: staging
---
releases:
  - name: web
    chart: ./chart
`,
  },
  *check({ load }) {
    for (const { name, span, kubeContext } of placeholdersOf(load)) {
      const sign = kubeContext
        ? `it has nothing but the context ${quote(kubeContext)}`
        : 'helmfile is made to fail in it';
      yield {
        span,
        message: `The environment ${quote(name)} is taken for a placeholder, since ${sign}. It is checked only while it is selected.`,
      };
    }
  },
};
