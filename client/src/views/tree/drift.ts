// Whether the installed chart version is the declared one.
import type { Release } from '../../../../common/src/protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';

/** The chart version that a sync asks for: a version, a range, or empty for the newest. */
export function declaredVersion(release: Release): string {
  // Helm ignores `version` for a chart on disk.
  return release.localChart ? (release.localChart.version ?? '') : release.version;
}

/** True only where the installed version certainly is not what is declared. */
export function hasDrifted(release: Release, installed: string): boolean {
  if (release.unknown.some(({ field }) => field === 'version' || field === 'chart')) return false;
  const declared = declaredVersion(release);
  if (declared === '' || declared === installed) return false;
  return satisfiesConstraint(declared, installed) === false;
}
