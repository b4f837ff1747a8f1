// What a chart's templates learn of their release and of the cluster.
import type { ClusterFacts } from '../../../../common/src/protocol';
import {
  rawText,
  writtenItems,
  writtenValue,
  type Load,
  type LoadedRelease,
  type State,
} from '../../state';
import { Unknown } from '../../template';
import { UnknownChart } from './chart';
import { defaultApiVersions, defaultKubeMinor } from './helm-versions';

export interface Installation {
  readonly name: string;
  /** It may be a placeholder, as may the name. */
  readonly namespace: string;
  readonly helmVersion: string;
  /** Such as `v1.34.3`. This and `apiVersions` are undefined where they are unknown. */
  readonly kubeVersion: string | undefined;
  readonly apiVersions: readonly string[] | undefined;
  /** Set where `lookup` finds nothing. Otherwise what it finds is unknown. */
  readonly findsNothing: boolean;
}

export interface InstallationOptions {
  /** Overrules that of the release and of its state. */
  readonly kubeVersion?: string | undefined;
  /** It counts where the release and its state say nothing. */
  readonly cluster?: ClusterFacts | undefined;
  /** Takes what only the cluster could tell for unknown, where `helm template` has defaults for it. */
  readonly assumesNothing?: boolean;
}

/** An unknown that stands at no place in a file. */
export function unknownSince(reason: string): Unknown {
  return new Unknown(reason, { file: '', start: 0, end: 0 });
}

export function installationOf(
  load: Load,
  state: State,
  release: LoadedRelease,
  helmVersion: string,
  { kubeVersion, cluster, assumesNothing = false }: InstallationOptions,
): Installation {
  const written = kubeVersion
    ? undefined
    : writtenValue(release.fields.get('kubeVersion') ?? state.fields.get('kubeVersion'));
  const ownApis = writtenItems(release.lists.get('apiVersions'));
  const apis = ownApis.length > 0 ? ownApis : state.apiVersions;
  const unknown = [written, ...apis].find((one) => one?.unknown)?.unknown;
  if (unknown && !assumesNothing) throw new UnknownChart(unknown.reason);

  const minor = defaultKubeMinor(helmVersion);
  const assumed = assumesNothing ? undefined : `1.${minor}.0`;
  const version = kubeVersion || written?.value || cluster?.kubeVersion || assumed;
  const listed = apis.flatMap(({ value }) => value.split(','));
  const builtIn = assumesNothing && listed.length === 0 ? undefined : defaultApiVersions(minor);
  const served = cluster?.apiVersions ?? builtIn;
  const fallback = assumesNothing
    ? unknownSince('the kubeconfig decides the namespace').placeholder()
    : 'default';
  return {
    name: rawText(release.name),
    namespace: rawText(release.namespace) || load.options.variables?.HELM_NAMESPACE || fallback,
    helmVersion,
    kubeVersion: unknown ? undefined : version?.replace(/^v?/, 'v'),
    apiVersions: served && !unknown ? [...served, ...listed] : undefined,
    findsNothing: !assumesNothing,
  };
}
