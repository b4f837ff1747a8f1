// The rule `invalid-version`, with its explanation, its example and its check.
import { splitTag } from '../../../../common/src/chart-address';
import { chartInForce, splitChart, writtenValue } from '../../state';
import { severityOfRefusal } from '../analysis/scalars';
import { isMalformedVersion, isOneVersion } from '../analysis/versions';
import type { ReleaseInState, RuleContext } from '../core/context';
import type { Rule, RuleFinding } from '../core/rule';
import { quote } from '../core/wording';

export const invalidVersion: Rule = {
  code: 'invalid-version',
  severity: 'error',
  summary: 'A version is not one that Helm can read.',
  explanation: `The \`version\` of a chart from a repository or a registry is a version such as \`1.2.3\`, or a
range such as \`~1.2\`. A word such as \`latest\` or \`stable\` is neither, even where a registry has that tag:
leave \`version\` out to get the newest. Only a registry's charts take a \`:tag\`. \`kubeVersion\`, and the
\`version\` of a folder of manifests, take no range.`,
  example: {
    'helmfile.yaml': `releases:
  - name: web
    chart: oci://registry.invalid/charts/web
    version: latest
`,
  },
  *check(context) {
    for (const inState of context.deployed) {
      const { release, visit } = inState;
      if (!release.fields.has('chartPath')) yield* checkChart(context, inState);
      const written = writtenValue(
        release.fields.get('kubeVersion') ?? visit.state.fields.get('kubeVersion'),
      );
      if (!written?.value || written.unknown || /^\s*v?\d|\{\{/.test(written.value)) continue;
      yield {
        span: written.origin,
        severity: severityOfRefusal(context, written),
        message: `Helm cannot read ${quote(written.value)} as a version of Kubernetes. Write one such as \`1.34.0\`.`,
      };
    }
  },
};

function* checkChart(context: RuleContext, inState: ReleaseInState): Iterable<RuleFinding> {
  const { release, visit } = inState;
  const { version, declaration } = release;
  const chart = chartInForce(visit.state, release);
  const { chart: address, tag } = splitTag(chart.value);
  if (chart.unknown || version.unknown || (!tag && (!version.value || isOneVersion(version.value))))
    return;

  const local = context.localChartOf(inState);
  if (local) {
    const { files } = context.load.options;
    const isManifests =
      files.stat(local.folder) === 'folder' &&
      files.stat(`${local.folder}/Chart.yaml`) === 'missing';
    if (!isManifests || !version.value || isOneVersion(version.value)) return;
    yield {
      span: version.origin ?? declaration,
      // A hook may put a chart into the folder.
      severity: release.hooks.length > 0 ? 'warning' : severityOfRefusal(context, version),
      message: `helmfile makes a chart of this folder, and Helm refuses ${quote(version.value)} as its version. Write one such as \`1.0.0\`, or leave it out.`,
    };
    return;
  }

  const [alias] = chart.value.split('/');
  const repository = visit.state.repositories.findLast(({ name }) => name?.value === alias);
  const isInRegistry = chart.value.startsWith('oci://') || repository?.oci === true;
  // Helm ignores the version of an archive at an address, and a digest decides by itself.
  if ((!isInRegistry && !splitChart(chart.value)) || /@|::/.test(chart.value + version.value))
    return;
  if (tag && !isInRegistry) {
    if (!repository) return;
    yield {
      span: chart.origin ?? declaration,
      severity: severityOfRefusal(context, chart),
      message: `Only a chart from a registry takes a tag. Write ${quote(address)}, and put ${quote(tag)} under \`version\`.`,
    };
    return;
  }
  const [written, text] = version.value ? [version, version.value] : [chart, tag];
  if (!isMalformedVersion(text)) return;
  const advice =
    text.toLowerCase() === 'latest'
      ? 'Leave it out to get the newest.'
      : 'Write one such as `1.2.3` or `~1.2`.';
  yield {
    span: written.origin ?? declaration,
    // What names no known repository may be a folder that is not there yet.
    severity: isInRegistry || repository ? severityOfRefusal(context, written) : 'warning',
    message: `${quote(text)} is neither a version nor a range, so Helm cannot get the chart. ${advice}`,
  };
}
