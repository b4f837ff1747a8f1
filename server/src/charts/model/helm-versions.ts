// What each version of Helm does with a chart, where they differ.
import { isWithin, type VersionSpan } from '../../../../common/src/capabilities';

/** The newest Helm that the project has been run against. It is assumed where no version is known. */
export const newestHelm = '4.2.0';

const behaviours = {
  /** `.Chart` is a map, in which a misspelt field is no fault. Before, it is a struct. */
  chartIsMap: [{ since: '4.0.0' }],
  /** An `apiVersion` that Helm does not know is refused. Before, any is taken. */
  checksApiVersion: [{ since: '4.0.0' }],
  /** A file of values may have several documents. Before, the first alone is read. */
  mergesDocuments: [{ since: '4.0.0' }],
  /** A null among the user's values is removed even where the chart has no such key. */
  removesEveryNull: [
    { since: '3.19.5', until: '3.20.1' },
    { since: '4.0.0', until: '4.1.3' },
  ],
  /** A null among the user's values stays where the chart's own value is null too. */
  keepsNullOverNull: [{ since: '3.20.1', until: '4.0.0' }, { since: '4.1.3' }],
  /** The nulls among a chart's own values are left out. */
  dropsDefaultNulls: [{ since: '4.2.0' }],
  /** A manifest keeps the blanks at its end, which matters to a block scalar. */
  keepsTrailingBlanks: [{ since: '4.2.0' }],
  /** Webhook configurations have a place in the order of kinds. */
  ordersWebhooks: [{ since: '4.0.0' }],
  /** `toToml` writes a million as `1e+06`. */
  tomlExponents: [{ since: '3.20.0', until: '4.0.0' }, { since: '4.1.0' }],
  toYamlPretty: [{ since: '3.17.0' }],
  mustToYaml: [{ since: '4.0.0' }],
  mustToToml: [{ since: '4.2.0' }],
} satisfies Record<string, VersionSpan[]>;

export function helmHas(version: string, behaviour: keyof typeof behaviours): boolean {
  return behaviours[behaviour].some((span) => isWithin(version, span));
}

/** With no cluster, Helm takes the version of Kubernetes whose client it was built with. */
export function defaultKubeMinor(version: string): number {
  const [major = 4, minor = 0] = version.split('.').map(Number);
  return minor + (major < 4 ? 15 : 34);
}

/** The API versions that such a client knows, by group. These were read from 1.34 and 1.36. */
export function defaultApiVersions(kubeMinor: number): string[] {
  const isNewer = kubeMinor >= 36;
  const groups = {
    'admissionregistration.k8s.io': 'v1 v1alpha1 v1beta1',
    'internal.apiserver.k8s.io': 'v1alpha1',
    apps: 'v1 v1beta1 v1beta2',
    'authentication.k8s.io': 'v1 v1alpha1 v1beta1',
    'authorization.k8s.io': 'v1 v1beta1',
    autoscaling: isNewer ? 'v1 v2' : 'v1 v2 v2beta1 v2beta2',
    batch: 'v1 v1beta1',
    'certificates.k8s.io': 'v1 v1beta1 v1alpha1',
    'coordination.k8s.io': 'v1alpha2 v1beta1 v1',
    'discovery.k8s.io': 'v1 v1beta1',
    'events.k8s.io': 'v1 v1beta1',
    extensions: 'v1beta1',
    'flowcontrol.apiserver.k8s.io': 'v1 v1beta1 v1beta2 v1beta3',
    'networking.k8s.io': 'v1 v1beta1',
    'node.k8s.io': 'v1 v1alpha1 v1beta1',
    policy: 'v1 v1beta1',
    'rbac.authorization.k8s.io': 'v1 v1beta1 v1alpha1',
    'resource.k8s.io': 'v1 v1beta2 v1beta1 v1alpha3',
    'scheduling.k8s.io': `${isNewer ? 'v1alpha2' : 'v1alpha1'} v1beta1 v1`,
    'storage.k8s.io': 'v1beta1 v1 v1alpha1',
    'storagemigration.k8s.io': isNewer ? 'v1beta1' : 'v1alpha1',
    'apiextensions.k8s.io': 'v1beta1 v1',
  };
  const named = Object.entries(groups).flatMap(([group, versions]) =>
    versions.split(' ').map((version) => `${group}/${version}`),
  );
  return ['v1', ...named];
}
