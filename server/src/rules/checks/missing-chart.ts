// The rule `missing-chart`, with its explanation, its example and its check.
import { atFault, type Rule } from '../core/rule';
import { quote } from '../core/wording';

export const missingChart: Rule = {
  code: 'missing-chart',
  severity: 'error',
  summary: 'A release has no `chart`.',
  explanation: `Every release needs a \`chart\`, of its own or from a template that it inherits. That
holds for a disabled release too, and \`directory\` does not stand in for it.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    namespace: shop
`,
  },
  *check(context) {
    for (const { fault } of context.faultsOf('missing-chart')) {
      const subject = fault.release ? `The release ${quote(fault.release)}` : 'This release';
      yield {
        ...atFault(fault),
        message: `${subject} has no chart. Add \`chart\`, or inherit a template that has one.`,
        subject: fault.release || undefined,
      };
    }
  },
};
