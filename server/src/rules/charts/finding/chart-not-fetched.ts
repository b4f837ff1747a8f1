// The rule `chart-not-fetched`, with its explanation, its example and its check.
import { settingsOf } from '../../../state';
import type { ChartRule } from '../../core/rule';
import { quoteAll } from '../../core/wording';
import { stateWith } from './examples';
import { fetchFix, missingCharts } from './missing';
import { chartSpanOf } from './places';

export const chartNotFetched: ChartRule = {
  code: 'chart-not-fetched',
  severity: 'hint',
  summary: 'A chart is not on this machine, so its values are not checked.',
  explanation: `Values are completed and checked only against a chart that has been fetched. "Fetch Charts"
and \`helmfile-ls fetch\` [have Helm do that](charts.md#fetching). \`helmfile-ls check\` prints this hint only
if \`--rule\` gives it a level.`,
  example: { 'helmfile.yaml': stateWith('acme/storefront', '1.2.0') },
  *check(subject, context) {
    // In Restricted Mode the caches are hidden, and nothing may be fetched.
    if (!settingsOf(context.load.options).hasVariables) return;
    const names = missingCharts(subject, context, 'absent', 'no-index')
      // `unknown-repository` speaks of one whose address nobody knows.
      .filter(({ url, alias }) => url ?? subject.finder.repositories.addresses().has(alias))
      .map(({ alias, name, version }) => `${alias}/${name} ${version}`.trim());
    const span = chartSpanOf(subject);
    // One hint in a file is enough for a chart that many of its releases use.
    if (names.length === 0 || !context.isFirst(`${span.file} ${names.join()}`)) return;
    yield {
      span,
      message: `This machine does not have ${quoteAll(names)}, so the release's values are not checked. Run "Fetch Charts" or \`helmfile-ls fetch\`.`,
      fixes: () => [fetchFix],
    };
  },
};
