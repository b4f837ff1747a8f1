// The rule `need-cycle`, with its explanation, its example and its check.
import { severityOf, type Rule } from '../core/rule';
import { quote, quoteCycle } from '../core/wording';

export const needCycle: Rule = {
  code: 'need-cycle',
  severity: 'error',
  summary: 'Releases need each other in a circle.',
  explanation: `helmfile cannot order the releases, so every sync and destroy of the file fails, even
one that selects other releases. Remove one of the needs. It is a warning while no release of the
file is enabled and selected.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: ./chart
    needs: [api]
  - name: api
    chart: ./chart
    needs: [web]
`,
  },
  *check(context) {
    for (const { fault, visit } of context.faultsOf('need-cycle')) {
      const { releases } = fault;
      const ids = releases.map(({ id }) => id);
      const related = releases.slice(0, 20).flatMap((release, index) => {
        const next = releases[(index + 1) % releases.length];
        const span = release.needs.find(({ id }) => id === next?.id)?.written.origin;
        const message = `${quote(release.id)} needs ${quote(next?.id ?? '')}.`;
        return span && releases.length > 1 ? [{ span, message }] : [];
      });
      yield {
        span: fault.origin,
        severity: visit && context.candidatesIn(visit).length === 0 ? 'warning' : severityOf(fault),
        message: `These needs form a cycle: ${quoteCycle([...ids, ...ids.slice(0, 1)])}. Remove one of them.`,
        related,
      };
    }
  },
};
