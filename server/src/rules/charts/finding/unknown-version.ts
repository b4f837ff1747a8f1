// The rule `unknown-version`, with its explanation, its example and its check.
import { satisfiesConstraint } from '../../../../../common/src/version-ranges';
import { parseVersion } from '../../../../../common/src/versions';
import type { ChartRule } from '../../core/rule';
import { quote } from '../../core/wording';
import { correction } from '../../fixes/edits';
import { helmFiles, stateWith } from './examples';
import { fetchFix, indexMayBeOld, missingCharts } from './missing';
import { chartSpanOf, placeOfField } from './places';

export const unknownVersion: ChartRule = {
  code: 'unknown-version',
  severity: 'warning',
  summary: "A repository's index has no version of the chart that fits.",
  explanation: `This goes by the index that Helm last fetched, which may be old. So it is a warning. It
stands where the version is written, be that a file of state values, a lock file or a \`Chart.yaml\`. In the
example, \`.helm\` stands for Helm's own folders.`,
  example: { 'helmfile.yaml': stateWith('acme/storefront', '1.3.1'), ...helmFiles },
  *check(subject, context) {
    for (const wanted of missingCharts(subject, context, 'unknown-version')) {
      const { alias, name, version } = wanted;
      const versions = (subject.finder.versionsOf(wanted) ?? []).map((one) => one.version);
      const suggestion = nearestVersion(version, versions);
      const span = placeOfField(subject, context, wanted, 'version');
      const lacks = version ? `no version that fits ${quote(version)}` : 'only prereleases';
      const use = chartSpanOf(subject);
      yield {
        span,
        subject: `${name} ${version}`,
        message: `${quote(`${alias}/${name}`)} has ${lacks}. The nearest is ${quote(suggestion)}.${indexMayBeOld}`,
        related:
          use.file === span.file ? [] : [{ span: use, message: 'The release that uses it.' }],
        fixes() {
          const isLocked = span.file === subject.visit.state.lockFile;
          const change = isLocked ? undefined : correction(context, span, version, suggestion);
          // A version past all that the index has is more likely new than mistyped.
          const isAhead = satisfiesConstraint(`>${versions[0]}`, version);
          return isAhead ? [fetchFix, change] : [change, fetchFix];
        },
      };
    }
  },
};

/** The least far in its major number, then its minor, then its patch. `versions` come newest first. */
function nearestVersion(wanted: string, versions: readonly string[]): string {
  const numbers = (/\d+(\.\d+){0,2}/.exec(wanted)?.[0].split('.') ?? []).map(Number);
  const stable = versions.filter((version) => !parseVersion(version)?.prerelease);
  let candidates = stable.length === 0 || /\d-\w/.test(wanted) ? versions : stable;
  for (const [index, number] of numbers.entries()) {
    const gapOf = (version: string) => Number(parseVersion(version)?.numbers[index]) - number;
    const [least = 0] = candidates.map(gapOf).sort((a, b) => Math.abs(a) - Math.abs(b) || a - b);
    candidates = candidates.filter((version) => gapOf(version) === least);
    if (least !== 0) return candidates.at(least < 0 ? 0 : -1) ?? '';
  }
  return candidates[0] ?? '';
}
