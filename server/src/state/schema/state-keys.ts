// The top-level keys of a state file, and those of repositories, environments and sub-helmfiles.
import { release } from './release-keys';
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

export const mergeStrategies = ['override', 'fallback'];

const helmDefaults = record(
  'helmDefaults',
  'helmDefaults',
  {
    kubeContext: key(string, "The context of releases that name none. It beats the environment's."),
    ...helmOptions,
    skipCRDs: key(bool, "Does not install the charts' CRDs.", { ...off, since: '1.3.0' }),
    args: key(strings, 'Arguments added to every Helm call, `helm list` included.'),
    diffArgs: key(strings, 'Arguments added to `helm diff`.'),
    syncArgs: key(strings, 'Arguments added to `helm upgrade`.'),
    templateArgs: key(strings, 'Arguments added to `helm template`.', { since: '1.7.0' }),
  },
  helm2Keys,
);

const repository = record('repository', 'a repository', {
  name: key(string, "The prefix by which a release's `chart` refers to it."),
  url: key(string, "The repository's address. With `oci: true` it has no scheme."),
  oci: key(bool, 'Marks it as an OCI registry.', off),
  username: key(string, 'The user to log in as. Without it, the variable `<NAME>_USERNAME`.'),
  password: key(string, 'The password to log in with. Without it, the variable `<NAME>_PASSWORD`.'),
  passCredentials: key(bool, 'Sends the credentials to other hosts that serve its charts.', off),
  registryConfig: key(string, 'The file that holds registry logins.'),
  caFile: key(string, "The certificate authority that signed the server's certificate."),
  certFile: key(string, 'The client certificate to present.'),
  keyFile: key(string, "The client certificate's private key."),
  skipTLSVerify: key(bool, "Does not check the server's certificate.", off),
  plainHttp: key(bool, 'Uses HTTP instead of HTTPS.', off),
  verify: key(bool, 'Checks the signatures of its charts.', off),
  keyring: key(string, 'The file of public keys that `verify` uses.'),
  managed: key(oneOf('acr'), "Adds the repository through a cloud provider's own program."),
});

const environment = record('environment', 'an environment', {
  values: key(pathsOrMaps, 'State values, as files, globs or inline maps. Later parts see them.'),
  secrets: key(strings, 'Encrypted files of state values. They need the helm-secrets plugin.'),
  kubeContext: key(string, 'The context of releases, unless they or `helmDefaults` name one.'),
  mergeStrategy: key(
    oneOf(...mergeStrategies),
    'Which item of `values` wins: the later with `override`, the earlier with `fallback`.',
    { default: 'override', since: '1.5.1' },
  ),
  ...missingFileKeys,
});

export const inheritableSections = [
  'repositories',
  'helmDefaults',
  'commonLabels',
  'apiVersions',
  'kubeVersion',
  'templates',
  'environments',
];

const llm = record('llm', 'llm', {
  baseURL: key(string, "The address of the model's API."),
  apiKey: key(string, 'The key to call it with.'),
  model: key(string, "The model's name."),
  timeout: key(string, 'How long a request may take, such as `60s`.'),
  maxTokens: key(int, 'The most tokens in an answer.'),
  temperature: key(float, 'How much the answers may vary.'),
});

const subHelmfile = record('subHelmfile', 'a helmfiles entry', {
  path: key(string, 'A state file, a folder, a glob or a remote address.'),
  selectors: key(
    strings,
    'Selectors used there instead of `-l`. An empty list selects everything.',
  ),
  selectorsInherited: key(bool, "Hands this file's selectors on."),
  values: key(pathsOrMaps, "State values for it. It sees none of this file's own."),
  inherits: key(
    listOf(oneOf(...inheritableSections)),
    'Sections of this file that it takes over.',
    {
      since: '1.7.0',
    },
  ),
});

/** The top level of a state file, and so the root of the key table. */
export const stateShape = record(
  'state',
  'the top level',
  {
    releases: key(listOf(release), 'The Helm releases that this file manages.'),
    repositories: key(listOf(repository), 'Chart repositories, added to Helm before a sync.'),
    environments: key(
      mapOf(environment),
      'The environments that `-e` can name. Declare them in a part before `releases`.',
    ),
    helmDefaults: key(helmDefaults, 'Settings for all releases of this file. Their own win.'),
    templates: key(mapOf(release), 'Release fields to share, through `inherit` or YAML anchors.'),
    defaultInherit: key(either(string, strings), 'Templates that every release inherits.', {
      since: '1.5.2',
    }),
    bases: key(strings, 'State files merged underneath this part. Their lists are added to.'),
    helmfiles: key(
      listOf(either(string, subHelmfile)),
      "Other state files, synced in order before this file's releases.",
    ),
    values: key(pathsOrMaps, 'State values for every environment, which its own values beat.'),
    commonLabels: key(mapOf(string), "Labels for every release. They beat the release's own."),
    hooks: key(listOf(hook), 'Programs that run once, on `prepare` or `cleanup`.'),
    namespace: key(string, 'Overrides the namespace of every release in this file.'),
    kubeContext: key(string, 'Overrides the context of every release in this file.'),
    chart: key(string, 'Overrides the chart of every release in this file.'),
    helmBinary: key(string, 'The Helm program. Every helmfile command runs it.', {
      default: 'helm',
    }),
    kustomizeBinary: key(string, 'The kustomize program.', { default: 'kustomize' }),
    lockFilePath: key(
      string,
      "The file of pinned chart versions. Without it, this file's name with `.lock`.",
    ),
    kubeVersion: key(string, 'The Kubernetes version that charts see in `template` and `diff`.'),
    apiVersions: key(strings, 'The API versions that charts see in `template` and `diff`.'),
    ...missingFileKeys,
    llm: key(llm, 'Settings of the language model that helmfile can consult.', {
      since: '1.6.0',
    }),
    filepath: key(string, "The file's path, as `helmfile build` prints it.", { hidden: true }),
    renderedvalues: key(mapOf(any), 'The merged state values, as `helmfile build` prints them.', {
      hidden: true,
    }),
  },
  {
    charts: { removedIn: '1.0.0', advice: 'Use `releases`.', replacement: ['releases'] },
    context: {
      removedIn: '1.0.0',
      advice: 'Use `helmDefaults.kubeContext`.',
      replacement: ['helmDefaults', 'kubeContext'],
    },
  },
);
