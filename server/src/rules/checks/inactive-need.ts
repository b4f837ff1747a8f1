// The rule `inactive-need`, with its explanation, its example and its check.
import type { Rule } from '../core/rule';
import { quote } from '../core/wording';

export const inactiveNeed: Rule = {
  code: 'inactive-need',
  severity: 'information',
  summary: 'A release needs one that is disabled or has `installed: false`.',
  explanation: `A plain sync goes on without the needed release. With \`--include-needs\`, helmfile
installs it even though its \`condition\` is off, or uninstalls it if it has \`installed: false\`.`,
  example: {
    'helmfile.yaml': `releases:
  - name: db
    chart: ./chart
    installed: false
  - name: web
    chart: ./chart
    needs: [db]
`,
  },
  *check(context) {
    for (const { release } of context.deployed) {
      for (const { targets, written } of release.needs) {
        const [target] = targets;
        const mayRun = targets.some(
          (each) => (each.enabled && each.installed) || each.unknowns.length > 0,
        );
        if (!target || mayRun) continue;
        const effect = target.installed
          ? 'is disabled by its condition, yet a sync with `--include-needs` installs it'
          : 'has `installed: false`, so a sync with `--include-needs` uninstalls it';
        yield {
          span: written.origin,
          subject: target.id,
          message: `${quote(target.id)} ${effect}.`,
          related: [{ span: target.declaration, message: 'It is declared here.' }],
        };
      }
    }
  },
};
