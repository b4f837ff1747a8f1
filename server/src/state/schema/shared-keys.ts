// Keys and shapes that stand in more than one place of a state file.
import {
  bool,
  int,
  key,
  listOf,
  mapOf,
  oneOf,
  record,
  string,
  strings,
  type RemovedKey,
} from './shape';

export const missingFileHandlers = ['Error', 'Warn', 'Info', 'Debug'];
export const cascadeModes = ['background', 'foreground', 'orphan'];
export const trackModes = ['helm', 'helm-legacy', 'kubedog'];
export const serverSideModes = ['true', 'false', 'auto'];
export const hookEvents = [
  'prepare',
  'preapply',
  'presync',
  'preuninstall',
  'postuninstall',
  'postsync',
  'cleanup',
];

/** The details of a key that is false unless it is set. */
export const off = { default: false };

export const hook = record('hook', 'a hook', {
  name: key(string, 'Names the hook in logs and errors.'),
  events: key(
    listOf(oneOf(...hookEvents)),
    'When the hook fires. At the top level only `prepare` and `cleanup` do.',
  ),
  command: key(string, "The program to run, in the state file's folder. It may be a template."),
  args: key(strings, "The program's arguments. Each may be a template."),
  showlogs: key(bool, "Prints the program's output.", off),
  kubectlApply: key(
    mapOf(string),
    'Runs `kubectl apply` in place of a command. It holds either `filename` or `kustomize`.',
  ),
});

export const missingFileKeys = {
  missingFileHandler: key(
    oneOf(...missingFileHandlers),
    'What a missing file leads to: `Error` fails, and the others log it and go on.',
    { default: 'Error' },
  ),
  missingFileHandlerConfig: key(
    record('missingFileHandlerConfig', 'missingFileHandlerConfig', {
      ignoreMissingGitBranch: key(bool, 'Treats a missing Git branch as a missing file.', off),
    }),
    'Widens what counts as a missing file.',
  ),
};

/** Valid in `helmDefaults` and on a release, where they beat the default. */
export const helmOptions = {
  wait: key(bool, "Waits until the release's objects are ready.", off),
  waitForJobs: key(bool, 'With `wait`, also waits until Jobs have finished.', off),
  waitRetries: key(int, 'Has no effect. Before helmfile 1.1.7 it fails a sync that waits.', {
    hidden: true,
  }),
  timeout: key(int, 'Seconds that Helm waits for each operation. Without it, Helm allows 300.'),
  atomic: key(bool, 'Rolls back a failed upgrade, and uninstalls a failed first install.', off),
  rollbackOnFailure: key(
    bool,
    'Rolls back a failed upgrade. Needs Helm 4, and excludes `atomic`.',
    {
      since: '1.7.2',
    },
  ),
  cleanupOnFail: key(bool, 'Deletes the objects that a failed upgrade created.', off),
  force: key(bool, 'Replaces objects instead of patching them.', off),
  forceConflicts: key(bool, 'Takes over fields that another manager owns. Needs Helm 4.', {
    ...off,
    since: '1.4.2',
  }),
  serverSide: key(oneOf(...serverSideModes), 'Whether Helm 4 uses server-side apply.', {
    since: '1.5.4',
  }),
  takeOwnership: key(bool, 'Adopts existing objects that belong to no release, or another.', {
    ...off,
    since: '1.0.0',
  }),
  recreatePods: key(bool, 'Restarts Pods on an upgrade. Helm 4 refuses it.', off),
  createNamespace: key(bool, 'Creates the namespace if it does not exist.', { default: true }),
  historyMax: key(int, 'How many revisions Helm keeps; 0 keeps all.', { default: 10 }),
  reuseValues: key(bool, "Starts from the last revision's values instead of the chart's.", off),
  syncReleaseLabels: key(bool, "Copies the release's labels to Helm's release record.", {
    ...off,
    since: '1.0.0',
  }),
  devel: key(bool, 'Allows pre-release chart versions when `version` is not set.', off),
  verify: key(bool, "Checks the chart's signature before using it.", off),
  keyring: key(string, 'The file of public keys that `verify` uses.'),
  enableDNS: key(bool, "Lets the chart's templates look up host names.", off),
  insecureSkipTLSVerify: key(
    bool,
    "Downloads the chart without checking the server's certificate.",
    off,
  ),
  plainHttp: key(bool, 'Talks to the chart registry over HTTP instead of HTTPS.', off),
  skipDeps: key(bool, 'Leaves out `helm dependency build` and repository updates.', off),
  skipRefresh: key(bool, 'Leaves out repository updates.', off),
  skipSchemaValidation: key(bool, "Does not check values against the chart's JSON Schema.", off),
  disableValidation: key(bool, 'In a diff, does not check manifests against the cluster.', off),
  disableOpenAPIValidation: key(
    bool,
    "Does not check manifests against the cluster's OpenAPI schema.",
    off,
  ),
  disableAutoDetectedKubeVersionForDiff: key(
    bool,
    "In a diff, does not pass the cluster's Kubernetes version to Helm.",
    { ...off, since: '1.2.1' },
  ),
  suppressOutputLineRegex: key(strings, 'Hides the lines of a diff that match one of these.'),
  postRenderer: key(string, 'Rewrites the rendered manifests: a program, or in Helm 4 a plugin.'),
  postRendererArgs: key(strings, 'Arguments for `postRenderer`.'),
  cascade: key(oneOf(...cascadeModes), 'How an uninstall deletes what its objects own.', {
    default: 'background',
  }),
  deleteWait: key(bool, "Makes an uninstall wait until the release's objects are gone.", off),
  deleteTimeout: key(int, 'Seconds that an uninstall waits. It counts only with `deleteWait`.'),
  trackMode: key(oneOf(...trackModes), 'What watches the objects after a sync.', {
    default: 'helm',
    since: '1.4.0',
  }),
  helmStuckGrace: key(int, 'Seconds that Helm may go on once tracking has seen all ready.', {
    since: '1.6.0',
  }),
};

const tiller: RemovedKey = {
  removedIn: '0.151.0',
  advice: 'It served Helm 2, whose Tiller no longer exists. Delete it.',
};
const tillerTls: RemovedKey = {
  removedIn: '0.155.0',
  advice: "It secured Helm 2's Tiller. Helm now uses the kubeconfig's credentials. Delete it.",
};

export const helm2Keys = {
  tillerless: tiller,
  tillerlessTemplate: tiller,
  tillerNamespace: tiller,
  tls: tillerTls,
  tlsCACert: tillerTls,
  tlsCert: tillerTls,
  tlsKey: tillerTls,
};
