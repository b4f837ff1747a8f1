// The rule `unknown-chart`, with its explanation, its example and its check.
import type { ChartRule } from '../../core/rule';
import { didYouMean, nearest, quote } from '../../core/wording';
import { correction } from '../../fixes/edits';
import { helmFiles, stateWith } from './examples';
import { fetchFix, indexMayBeOld, missingCharts } from './missing';
import { chartSpanOf, placeOfField } from './places';

export const unknownChart: ChartRule = {
  code: 'unknown-chart',
  severity: 'warning',
  summary: "A repository's index has no chart of that name.",
  explanation: `This goes by the index that Helm last fetched, which may be old. So it is a warning, and
nothing is said where there is no index, as for a registry. In the example, \`.helm\` stands for Helm's own
folders.`,
  example: { 'helmfile.yaml': stateWith('acme/storefrnt', '1.3.0'), ...helmFiles },
  *check(subject, context) {
    for (const wanted of missingCharts(subject, context, 'unknown-chart')) {
      const { alias, name } = wanted;
      const span = placeOfField(subject, context, wanted, 'name');
      const suggestion = nearest(name, subject.finder.repositories.chartNamesIn(wanted));
      const use = chartSpanOf(subject);
      yield {
        span,
        subject: name,
        message: `The repository ${quote(alias)} has no chart ${quote(name)}.${didYouMean(suggestion) || indexMayBeOld}`,
        related:
          use.file === span.file ? [] : [{ span: use, message: 'The release that uses it.' }],
        fixes: () => [correction(context, span, name, suggestion), fetchFix],
      };
    }
  },
};
