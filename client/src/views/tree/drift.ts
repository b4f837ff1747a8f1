import satisfies from 'semver/functions/satisfies';
import valid from 'semver/functions/valid';
import validRange from 'semver/ranges/valid';
import type { Release } from '../../../../server/src/protocol';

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
  // Helm's ranges also take a comma for "and".
  const range = validRange(declared.replaceAll(',', ' '), options);
  if (range === null) return false;
  return valid(installed, options) !== null && !satisfies(installed, range, options);
}

const options = { loose: true, includePrerelease: true };
