// What the rules about a chart that is not there have in common.
import type { ChartLocation, WantedChart } from '../../../../../common/src/chart-protocol';
import { ifKnown, UnknownChart } from '../../../charts';
import type { RuleContext } from '../../core/context';
import type { Fix } from '../../core/diagnostic';
import type { ReleaseWithChart } from '../../core/rule';

export const fetchFix: Fix = { title: 'Fetch Charts', edits: [], command: { name: 'fetchCharts' } };

export const indexMayBeOld =
  ' The index may be old: "Fetch Charts" or `helmfile-ls fetch` fetches it again.';

/** The charts of a release, or its local chart's dependencies, that are missing in one of these ways. */
export function missingCharts(
  { release, visit, finder, chart }: ReleaseWithChart,
  { load }: RuleContext,
  ...kinds: ChartLocation['kind'][]
): WantedChart[] {
  if (!(chart instanceof UnknownChart)) return [];
  const wanted = ifKnown(() => finder.remoteChartsOf(load, visit.state, release)) ?? [];
  return wanted.filter((one) => kinds.includes(finder.locate(one).kind));
}
