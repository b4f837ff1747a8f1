// Tells whether a release's chart has a newer version than the one that helmfile would take.
import {
  isInRegistry,
  type ChartVersion,
  type WantedChart,
} from '../../../../common/src/chart-protocol';
import type { ReleaseInLoad } from './fetch-plan';
import { ifKnown, type ChartFinder } from './find';
import { newerThan } from './versions';

export type Standing = { readonly wanted: WantedChart } & (
  | { readonly kind: 'behind'; readonly current: string; readonly newest: ChartVersion }
  | { readonly kind: 'newest' }
  /** `reason` is a clause that can follow "since". */
  | { readonly kind: 'unknown'; readonly reason: string }
);

/** Undefined for a chart that comes from no repository, or that only helmfile can name. */
export function standingOf(
  finder: ChartFinder,
  { load, state, release }: ReleaseInLoad,
): Standing | undefined {
  const wanted = ifKnown(() => finder.wantedBy(load, state, release));
  if (!wanted) return undefined;
  const location = finder.locate(wanted);
  const current = ifKnown(() => finder.versionTaken(wanted));
  const isIndexed = location.kind === 'cached' || location.kind === 'absent';
  if (!isIndexed || current === undefined) {
    const reason = 'reason' in location ? location.reason : 'Helm cannot load its chart';
    return { wanted, kind: 'unknown', reason };
  }
  const newest = newerThan(finder.versionsOf(wanted) ?? [], current);
  if (newest) return { wanted, kind: 'behind', current, newest };
  if (!isInRegistry(wanted) || finder.registries.knowsNewest(wanted))
    return { wanted, kind: 'newest' };
  const reason = `Helm has not pulled the newest ${wanted.alias}/${wanted.name}`;
  return { wanted, kind: 'unknown', reason };
}
