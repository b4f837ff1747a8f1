// Answers the client's questions about what there is to fetch, and about a chart's versions.
import type { ChartTarget, ChartVersion, FetchPlan } from '../../../../common/src/chart-protocol';
import {
  ifKnown,
  planFetch,
  releasesToInstall,
  standingOf,
  type ReleaseInLoad,
} from '../../charts';
import type { Snapshot } from '../../workspace';
import { loadsOf } from '../documents/usages';
import { findRelease } from '../inspection/release-rendering';

export function fetchPlan(
  snapshot: Snapshot,
  only?: ChartTarget & { versions: string[] },
): FetchPlan {
  if (snapshot.client.trusted === false) throw new Error('Nothing is fetched in Restricted Mode.');
  const loads = loadsOf(snapshot.entries(), 'all');
  if (!only) {
    const releases = loads.flatMap((load) => releasesToInstall(load));
    return planFetch(snapshot.charts, { loads, releases, addsAll: true });
  }
  const subject = releaseAt(snapshot, only);
  return planFetch(snapshot.charts, {
    loads: [...new Set([...loads, subject.load])],
    releases: [subject],
    versions: only.versions,
  });
}

export function chartVersions(snapshot: Snapshot, target: ChartTarget): ChartVersion[] {
  const { load, state, release } = releaseAt(snapshot, target);
  const wanted = ifKnown(() => snapshot.charts.wantedBy(load, state, release, '*'));
  return ((wanted && snapshot.charts.versionsOf(wanted)) ?? []).map(({ version, appVersion }) =>
    appVersion ? { version, appVersion } : { version },
  );
}

/** Turning the rule off takes the hint from the tree's rows too. */
export function newerVersions(
  snapshot: Snapshot,
  { entry, environment }: Omit<ChartTarget, 'release'>,
): [release: string, version: string][] {
  if (snapshot.client.settings?.rules?.['newer-version'] === 'off') return [];
  return releasesToInstall(snapshot.entry(entry).load(environment)).flatMap((subject) => {
    const standing = standingOf(snapshot.charts, subject);
    return standing?.kind === 'behind' ? [[subject.release.key, standing.newest.version]] : [];
  });
}

export function releaseAt(snapshot: Snapshot, target: ChartTarget): ReleaseInLoad {
  const found = findRelease(snapshot, target);
  if (!found) throw new Error('The files no longer declare that release.');
  return found;
}
