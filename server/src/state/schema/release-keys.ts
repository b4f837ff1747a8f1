// The keys of a release, which are also those of an entry of `templates`.
import {
  any,
  bool,
  either,
  float,
  int,
  key,
  listOf,
  mapOf,
  oneOf,
  pathsOrMaps,
  record,
  string,
  strings,
} from './shape';
import { helm2Keys, helmOptions, hook, missingFileKeys, off } from './shared-keys';

export const updateStrategies = ['reinstallIfForbidden'];
export const inheritExceptions = [
  'labels',
  'values',
  'valuesTemplate',
  'set',
  'setString',
  'setTemplate',
  'secrets',
];

const setEntries = listOf(
  record('setEntry', 'a set entry', {
    name: key(string, 'The dotted path of the chart value.'),
    value: key(string, 'The value. An empty one sets nothing.'),
    file: key(string, 'A file whose content becomes the value.'),
    values: key(listOf(any), 'A list that becomes the value.', {
      formerly: { until: '1.5.3', shape: strings },
    }),
  }),
);

const inherit = record('inherit', 'an inherit entry', {
  template: key(string, 'The name of an entry of `templates`.'),
  except: key(listOf(oneOf(...inheritExceptions)), 'Fields that are not taken from the template.'),
});

const dependency = record('dependency', 'a dependency', {
  chart: key(string, 'The chart to add: `repository/chart`, or a path.'),
  version: key(string, "The added chart's version or version range."),
  alias: key(string, 'The key under which the added chart gets its values.'),
});

const trackResource = record('trackResource', 'a tracked resource', {
  kind: key(string, "The object's kind."),
  name: key(string, "The object's name."),
  namespace: key(string, "The object's namespace."),
});

const tracking = { since: '1.4.0' };

/** An item of `releases`, and equally an entry of `templates`. */
export const release = record(
  'release',
  'a release',
  {
    name: key(string, "The release's name in Helm."),
    namespace: key(string, "Where the release is installed. Without it, Helm uses the context's."),
    chart: key(string, 'A `repository/chart`, an `oci://` address or the path of a local chart.'),
    version: key(string, "The chart's version or version range. Without it, the newest."),
    kubeContext: key(string, 'The kubeconfig context that the release is installed in.'),
    description: key(string, 'A note that Helm stores with the revision.', { since: '1.4.3' }),
    labels: key(mapOf(string), 'Labels for selectors. `commonLabels` beat them.'),
    needs: key(
      strings,
      'Releases of this state file to sync first, each as `[[context/]namespace/]name`.',
    ),
    installed: key(bool, 'With `false`, a sync uninstalls the release.', { default: true }),
    condition: key(
      string,
      'The path of a state value that ends in `.enabled`. Unless that is `true`, every command ignores the release. From helmfile 1.7.0 it may also be `true` or `false`.',
    ),
    conditionTemplate: key(
      string,
      'A template that gives true or false, in place of `condition`.',
      {
        since: '1.7.0',
      },
    ),
    inherit: key(
      either(listOf(inherit), inherit),
      'Templates to take fields from. `false`, `0` and `""` on the release cannot override them.',
    ),
    values: key(pathsOrMaps, 'Chart values, as files or inline maps. Later items win.'),
    valuesTemplate: key(
      pathsOrMaps,
      'Like `values`, rendered for each release. `values` beat them.',
    ),
    valuesPathPrefix: key(string, 'Text put in front of each path in `values` and `secrets`.'),
    secrets: key(pathsOrMaps, 'Encrypted values files. They need the helm-secrets plugin.'),
    set: key(setEntries, "Single chart values, passed with Helm's `--set`."),
    setString: key(setEntries, "Single chart values that stay strings: Helm's `--set-string`."),
    setTemplate: key(setEntries, 'Like `set`, rendered for each release. `set` beats them.'),
    env: key(setEntries, 'Chart values from OS variables. Each `value` names a variable.'),
    hooks: key(listOf(hook), "Programs that helmfile runs around this release's operations."),
    installedTemplate: key(string, 'A template for `installed`, rendered for each release.'),
    waitTemplate: key(string, 'A template for `wait`, rendered for each release.'),
    verifyTemplate: key(string, 'A template for `verify`, rendered for each release.'),
    ...helmOptions,
    ...missingFileKeys,
    // These two came to releases later than to the other places that have them.
    reuseValues: { ...helmOptions.reuseValues, since: '1.0.0' },
    missingFileHandlerConfig: { ...missingFileKeys.missingFileHandlerConfig, since: '1.1.4' },
    updateStrategy: key(
      oneOf(...updateStrategies),
      'Uninstalls and installs again when the cluster forbids an upgrade.',
      { since: '1.1.9' },
    ),
    disableValidationOnInstall: key(bool, '`disableValidation`, until the first install.', off),
    suppressDiff: key(bool, "Leaves this release's changes out of a diff's output.", off),
    kubeVersion: key(
      string,
      'The Kubernetes version that the chart sees in `template` and `diff`.',
    ),
    apiVersions: key(strings, 'The API versions that the chart sees in `template` and `diff`.'),
    directory: key(string, 'A folder of manifests or a kustomization. `chart` is still required.'),
    chartPath: key(string, 'Where helmfile keeps the prepared chart.', { hidden: true }),
    forceGoGetter: key(bool, 'Fails when `chart` is not a valid remote address.', off),
    forceNamespace: key(string, 'A namespace written into every manifest of the chart.'),
    dependencies: key(listOf(dependency), 'Charts added to this one as dependencies.'),
    jsonPatches: key(pathsOrMaps, 'JSON patches that kustomize applies to the manifests.'),
    strategicMergePatches: key(pathsOrMaps, 'Patches that kustomize merges into the manifests.'),
    transformers: key(pathsOrMaps, 'kustomize transformers that run on the manifests.'),
    adopt: key(strings, 'Existing objects to take into the release. Helm 4 refuses it.'),
    unitTests: key(strings, 'Test files or folders for `helmfile unittest`.', { since: '1.3.0' }),
    trackTimeout: key(int, 'Seconds that tracking waits.', tracking),
    trackLogs: key(bool, 'Prints the logs of Pods while tracking.', tracking),
    trackFailedLogs: key(bool, 'Prints the logs of failed Pods while tracking.', {
      since: '1.6.0',
    }),
    trackFailOnError: key(bool, 'Fails the release when tracking fails.', { since: '1.5.1' }),
    trackKinds: key(strings, 'The only kinds of object to track.', tracking),
    skipKinds: key(strings, 'Kinds of object not to track.', tracking),
    trackResources: key(listOf(trackResource), 'The only objects to track.', tracking),
    kubedogQPS: key(float, 'Requests a second that tracking may send.', { since: '1.4.1' }),
    kubedogBurst: key(int, 'Requests that tracking may send at once.', { since: '1.4.1' }),
  },
  helm2Keys,
);
