// The rule `inherit-cycle`, with its explanation, its example and its check.
import { distinctBy } from '../../../../common/src/collections';
import { atFault, type Rule } from '../core/rule';
import { quote, quoteCycle } from '../core/wording';

export const inheritCycle: Rule = {
  code: 'inherit-cycle',
  severity: 'error',
  summary: 'Templates inherit from each other in a circle.',
  explanation: `helmfile fails as soon as a release inherits one of them. Move what they share to a
template of its own.`,
  example: {
    'helmfile.yaml': `templates:
  service:
    chart: ./chart
    inherit:
      - template: service
releases:
  - name: web
    inherit:
      - template: service
`,
  },
  *check(context) {
    // Releases may enter one cycle at different templates.
    const cycles = distinctBy(context.faultsOf('inherit-cycle'), ({ fault, visit }) =>
      JSON.stringify([visit?.state.key, fault.names.slice(1).sort()]),
    );
    for (const { fault, visit } of cycles) {
      yield {
        ...atFault(fault),
        message: `These templates inherit in a cycle: ${quoteCycle(fault.names)}. Remove one \`inherit\`.`,
        related: fault.names.slice(1).flatMap((name) => {
          const span = visit?.state.templates.get(name)?.name.origin;
          return span ? [{ span, message: `${quote(name)} is declared here.` }] : [];
        }),
      };
    }
  },
};
