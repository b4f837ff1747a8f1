// Orders a chart's versions, and chooses among them as Helm does.
import type { ChartVersion } from '../../../../common/src/chart-protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { compareVersions, parseVersion } from '../../../../common/src/versions';

/** It leaves out what is no version, as Helm does when it reads an index. */
export function newestFirst<Entry extends ChartVersion>(entries: readonly Entry[]): Entry[] {
  return entries
    .flatMap((entry) => {
      const parsed = parseVersion(entry.version);
      return parsed ? { entry, parsed } : [];
    })
    .sort((a, b) => compareVersions(b.parsed, a.parsed))
    .map(({ entry }) => entry);
}

/** Helm takes a version that is spelt just so, and else the newest in the range. */
export function chosenFrom<Entry extends ChartVersion>(
  newest: readonly Entry[],
  wanted: string,
): Entry | undefined {
  return (
    newest.find(({ version }) => version === wanted) ??
    newest.find(({ version }) => satisfiesConstraint(wanted || '*', version))
  );
}

/** The newest that is newer than `current`. A prerelease counts only for someone who uses one. */
export function newerThan(
  newest: readonly ChartVersion[],
  current: string,
): ChartVersion | undefined {
  const own = parseVersion(current);
  const candidate = newest.find(
    ({ version }) => own?.prerelease || !parseVersion(version)?.prerelease,
  );
  const other = candidate && parseVersion(candidate.version);
  return own && other && compareVersions(other, own) > 0 ? candidate : undefined;
}

/** Helm reads `1.2` as a range. */
export function isExact(version: string): boolean {
  return /^v?\d+\.\d+\.\d/.test(version) && parseVersion(version) !== undefined;
}
