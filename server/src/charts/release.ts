// Renders one release as `helmfile template` has Helm render it.
import { satisfiesConstraint } from '../../../common/src/version-ranges';
import { listed } from '../../../common/src/wording';
import {
  isValidReleaseName,
  rawText,
  writtenItems,
  writtenValue,
  type Effective,
  type Fault,
  type Load,
  type LoadedRelease,
  type State,
} from '../state';
import type { ValueMap } from '../template';
import type { ChartFinder } from './finding/find';
import { ChartError, UnknownChart, type Chart } from './model/chart';
import { defaultApiVersions, defaultKubeMinor } from './model/helm-versions';
import { manifestsOf, type Manifest } from './rendering/manifests';
import { renderTemplates, type Installation } from './rendering/templates';
import { Coalescer } from './values/coalesce';
import { resolveDependencies } from './values/dependencies';
import { givenValues } from './values/given';
import { schemaFaults } from './values/schema';

export type ReleaseRendering =
  | {
      readonly kind: 'rendered';
      readonly manifests: readonly Manifest[];
      /** The keys of the release that change its objects, and that were not applied. */
      readonly unapplied: readonly string[];
    }
  /** helmfile would fail on the release's values, before it calls Helm. */
  | { readonly kind: 'faulty-values'; readonly faults: readonly Fault[] }
  /** Helm would fail. `message` is a sentence. */
  | { readonly kind: 'failed'; readonly message: string }
  /** `reason` is a clause that can follow "since". */
  | { readonly kind: 'unknown'; readonly reason: string };

/** Each of these makes helmfile run a program over the chart or its output. */
const programKeys = [
  'strategicMergePatches',
  'jsonPatches',
  'transformers',
  'forceNamespace',
  'dependencies',
  'postRenderer',
];

/** `kubeVersion` overrules that of the release and of its state. */
export function renderRelease(
  finder: ChartFinder,
  load: Load,
  state: State,
  release: LoadedRelease,
  kubeVersion?: string,
): ReleaseRendering {
  const option = (key: string) =>
    writtenValue(release.fields.get(key) ?? state.helmDefaults.get(key))?.value;
  try {
    const { values, faults } = givenValues(finder.files, load, state, release);
    const stopping = faults.filter(({ stops }) => stops !== 'nothing');
    if (stopping.length > 0) return { kind: 'faulty-values', faults: stopping };
    const { name } = release;
    if (!name.unknown && !isValidReleaseName(name.value))
      throw new ChartError(
        'Helm takes only a name of at most 53 small letters, digits, `-` and `.`.',
      );
    const chart = finder.chartOf(load, state, release);
    const installation = installationOf(load, state, release, finder.helmVersion, kubeVersion);
    const manifests = renderChart(
      chart,
      values,
      installation,
      option('skipSchemaValidation') !== 'true',
    );
    const unapplied = programKeys.filter((key) => release.lists.has(key) || option(key));
    return { kind: 'rendered', manifests, unapplied };
  } catch (error) {
    if (error instanceof ChartError) return { kind: 'failed', message: error.message };
    if (error instanceof UnknownChart) return { kind: 'unknown', reason: error.message };
    throw error;
  }
}

function renderChart(
  chart: Chart,
  given: ValueMap,
  installation: Installation,
  checksSchema: boolean,
): Manifest[] {
  const { helmVersion, kubeVersion } = installation;
  const { name, isLibrary, kubeVersion: needed } = chart.metadata;
  if (isLibrary) throw new ChartError(`${name} is a library chart, which cannot be installed.`);
  const coalescer = new Coalescer(helmVersion);
  const root = resolveDependencies(chart, given, coalescer);
  const values = coalescer.valuesOf(root, given);
  const refused = checksSchema ? schemaFaults(root, values) : [];
  if (refused.length > 0) {
    const problems = refused.map(
      ({ path, problem }) => `${path.join('.') || 'the values'} ${problem}`,
    );
    throw new ChartError(
      `The chart's values.schema.json refuses the values: ${listed([...new Set(problems)], 10)}.`,
    );
  }
  if (needed && !satisfiesConstraint(needed, kubeVersion))
    throw new ChartError(
      `${name} needs Kubernetes ${needed}, and is rendered for ${kubeVersion}. Set kubeVersion.`,
    );
  return manifestsOf(renderTemplates(root, values, installation), helmVersion);
}

function installationOf(
  load: Load,
  state: State,
  release: LoadedRelease,
  helmVersion: string,
  kubeVersion: string | undefined,
): Installation {
  const minor = defaultKubeMinor(helmVersion);
  const version: Effective | undefined = kubeVersion
    ? { value: kubeVersion }
    : writtenValue(release.fields.get('kubeVersion') ?? state.fields.get('kubeVersion'));
  const ownApis = writtenItems(release.lists.get('apiVersions'));
  const apis = ownApis.length > 0 ? ownApis : state.apiVersions;
  const unknown = [version, ...apis].find((one) => one?.unknown)?.unknown;
  if (unknown) throw new UnknownChart(unknown.reason);
  return {
    name: rawText(release.name),
    namespace: rawText(release.namespace) || load.options.variables?.HELM_NAMESPACE || 'default',
    helmVersion,
    kubeVersion: version?.value ? version.value.replace(/^v?/, 'v') : `v1.${minor}.0`,
    apiVersions: [...defaultApiVersions(minor), ...apis.flatMap(({ value }) => value.split(','))],
  };
}
