// The custom messages between the client and the server.
// Paths here are absolute and native to the platform; positions are 0-based, as in LSP.
import type { ChangeRequests } from './changes-protocol';
import type { ChartRequests } from './chart-protocol';
import type { EnvironmentRequests } from './environments-protocol';
import type { Place, Position } from './places';

export type { Place, Position };

/** What people see in place of text that only running helmfile could tell. */
export const unknownText = '<unknown>';

/** The scheme of the URIs of a chart's read-only files. Their path is that of `helmfile/chartFile`. */
export const chartScheme = 'helmfile-chart';

/** What the user sets for one entry file: the counterparts of `-n` and `--state-values-*`. */
export interface EntryOptions {
  namespace?: string;
  /** Relative to the workspace folder in settings, absolute in a `Deployment`. */
  stateValuesFiles?: string[];
  /** Items as `--state-values-set` takes them: `a.b=1`. */
  stateValuesSet?: string[];
  stateValuesSetString?: string[];
}

export const ruleLevels = ['error', 'warning', 'information', 'hint', 'off'] as const;
export type RuleLevel = (typeof ruleLevels)[number];

/** The part of the `helmfileWorkspace` settings that the server reads. All of it is optional. */
export interface ServerSettings {
  /** Globs, relative to a workspace folder. */
  files?: { include?: string[]; exclude?: string[] };
  /** Names or globs of the environments that are checked only while they are selected. */
  environments?: { unchecked?: string[] };
  /** By entry file, relative to its workspace folder. */
  entries?: Record<string, EntryOptions>;
  /** Variables that a run gets on top of the editor's own. */
  env?: Record<string, string>;
  rules?: Record<string, RuleLevel>;
  inlayHints?: boolean;
  dimInactiveBranches?: boolean;
}

/** What a chart sees of a cluster, as `.Capabilities`. */
export interface ClusterFacts {
  /** Such as `v1.34.3`. */
  kubeVersion: string;
  /** Such as `apps/v1` and `apps/v1/Deployment`. */
  apiVersions: readonly string[];
}

/** What only the client can know. Sent as `initializationOptions`, and again when it changes. */
export interface ClientState {
  /** False in Restricted Mode. A client that does not say counts as trusted. */
  trusted?: boolean;
  /** Such as `1.5.2`. Without it, the newest is assumed. */
  helmfileVersion?: string;
  /** Such as `3.19.0`. Without it, the newest is assumed. */
  helmVersion?: string;
  /** The clusters that the client is connected to, by a release's `kubeContext`, which may be empty. */
  clusters?: Record<string, ClusterFacts>;
  /** The environment that the user picked, by entry file: absolute, or relative to its folder. */
  environments?: Record<string, string>;
  /** Another extension already reports syntax errors in plain YAML files. */
  otherYamlChecker?: boolean;
  settings?: ServerSettings;
}

export interface EntrySummary {
  /** A file, or a folder such as `helmfile.d`: what `-f` gets. */
  file: string;
  /** Where helmfile is run from. */
  cwd: string;
  environments: string[];
  /** The one picked, else the one to start in. */
  environment: string;
  /** Those of `environments` in which helmfile would fail, of the ones in use. */
  failing?: string[];
  /** Those that the files do not use, such as a placeholder or an empty `default`. */
  unused?: string[];
  /** Set where it was found by its content, or is open, and its name does not say that it is an entry. */
  orphan?: boolean;
  /** Set while the list of entries may lack some, since not every environment is loaded yet. */
  provisional?: boolean;
}

/** Why something cannot be told without running helmfile. */
export interface UnknownReason {
  reason: string;
  place?: Place;
}

export type UnknownField =
  | 'name'
  | 'namespace'
  | 'kubeContext'
  | 'chart'
  | 'version'
  | 'labels'
  | 'needs'
  | 'enabled'
  | 'installed'
  /** The release is declared under an unknown condition: it "may be present". */
  | 'presence';

/** One of helmfile's hooks, which runs a command on the user's machine. */
export interface HookSummary {
  events: string[];
  /** Its `name`, else its program. The arguments are left out, since they may hold secrets. */
  name: string;
}

/**
 * A place in a release's values that holds a secret by its origin, whatever its key. The client
 * finds the value itself in Helm's record, or in the values files of a call.
 */
export interface SecretPlace {
  /** Keys of maps. An item of a list goes by its `name` where it has one, and else by its index. */
  path: (string | number)[];
  /** For a text, its pieces before, between and after the secrets. One that does not fit is secret whole. */
  around?: string[];
  /** For a map, the keys that are not meant. For a list, the names or texts of such items. */
  except?: string[];
}

/** How Helm writes a release's objects, with `helmDefaults` applied. Unset is Helm's or helmfile's default. */
export interface WriteOptions {
  force?: boolean;
  forceConflicts?: boolean;
  takeOwnership?: boolean;
  createNamespace?: boolean;
  skipCRDs?: boolean;
  /** `true`, `false` or `auto`. */
  serverSide?: string;
}

export interface Release {
  /** Unique within its deployment, and unchanged by edits that keep its file and identity. */
  key: string;
  /** helmfile's own id, such as `namespace/name`. */
  id: string;
  name: string;
  /** Empty where helmfile passes none and Helm picks. */
  namespace: string;
  /** What Helm is given, the environment's context included. Empty for Helm's current one. */
  kubeContext: string;
  chart: string;
  /** Set for a chart on disk; `version` is that of its Chart.yaml. */
  localChart?: { folder: string; version?: string };
  version: string;
  /** As selectors see them, built-in labels included. */
  labels: [key: string, value: string][];
  /** False where its `condition` is off. */
  enabled: boolean;
  installed: boolean;
  /** Keys of the releases that it needs directly. */
  needs: string[];
  hooks: HookSummary[];
  /** The values files and the local chart that it names, of the deployment's `inputs`. */
  inputs?: string[];
  /** In seconds, with `helmDefaults` applied. */
  timeout?: number;
  cascade?: string;
  /** How many revisions Helm keeps, where the release or `helmDefaults` says. 0 keeps all. */
  historyMax?: number;
  /** Unset where the files set none of them. */
  writeOptions?: WriteOptions;
  /** Whole only under `withSecrets`. */
  secretPlaces?: SecretPlace[];
  /** Key of its `StateFile`. */
  state: string;
  declaration: Place;
  /** An unknown text field reads `<unknown>`. */
  unknown: (UnknownReason & { field: UnknownField })[];
}

/** One load of a state file. A file that is included twice gives two. */
export interface StateFile {
  key: string;
  file: string;
  /** Key of the includer. */
  parent?: string;
  /** Set where a `helmfiles` entry on the way here replaces `-l`. Empty selects everything. */
  selectors?: string[];
  /** Its own `helmfiles` entry sets `selectors`, and they are not inherited from further up. */
  setsSelectors?: boolean;
  /** Its entry has `inherits`, so run alone it would lose sections such as `helmDefaults`. */
  inheritsSections?: boolean;
  /** What its `helmfiles` entry hands it. May hold secrets: never show or store it. */
  givenValues?: { json: string; hasUnknown: boolean };
  /** Its top-level hooks. */
  hooks: HookSummary[];
  /** Its own file, its bases and its files of state values, of the deployment's `inputs`. */
  inputs?: string[];
  /** The state's own `helmBinary`, and its `helmDefaults.args`. */
  helmBinary?: string;
  helmArgs: string[];
  /** `helmDefaults.syncArgs`, which only `helm upgrade` gets. */
  syncArgs?: string[];
}

/** What helmfile would load for one entry file in one environment. */
export interface Deployment {
  entry: string;
  cwd: string;
  environment: string;
  options: EntryOptions;
  /** The helmfile that it was loaded for. Without one, the newest that we know was assumed. */
  helmfileVersion?: string;
  /** In helmfile's order for a sync. */
  states: StateFile[];
  /** In file order within `states`, disabled ones included. */
  releases: Release[];
  /** Why helmfile would refuse to load or order it. `releases` may then be incomplete. */
  failures: { message: string; place?: Place }[];
  /** Set where this is the real helmfile's answer. `overruled` are the `failures` of our own load. */
  resolved?: { overruled: Deployment['failures'] };
  /** Unknowns that may hide whole releases, such as a remote base. */
  gaps: UnknownReason[];
  /** Every file that a run reads, as far as is known: states, values and local chart folders. */
  inputs: string[];
  /** Changes when the text of any input does. */
  fingerprint: string;
  /** Programs and Helm plugins that it needs: `exec` and hook commands, helm-secrets, kustomize. */
  requires: { kind: 'program' | 'plugin'; name: string }[];
  /**
   * Values to mask wherever text is shown. Never store them. Without `withSecrets`, these are only
   * repository passwords and secret-looking `set` values.
   */
  secrets?: string[];
}

export interface DeploymentParams {
  entry: string;
  /** By default the entry's selected one. */
  environment?: string;
  /** Also evaluates every release's values, to find all `secrets`. Only runs and previews need that. */
  withSecrets?: boolean;
}

export interface SelectParams extends DeploymentParams {
  /** Alternatives, as with repeated `-l`. */
  selectors: string[];
}

export interface Selection {
  /** Set for a malformed selector; nothing is selected then. */
  error?: string;
  /** Keys of the enabled releases whose labels match. */
  matched: string[];
  /** Keys of those that helmfile would act on, which `helmfiles[].selectors` can change. */
  reached: string[];
  /** Keys of those for which an unknown leaves it open. */
  undecided: string[];
}

export interface RenderedState {
  text: string;
  /** Pairs of offsets into `text` and the source that made them. */
  mappings: { start: number; end: number; source: Place }[];
}

export interface ReleaseParams extends DeploymentParams {
  /** The release's key. */
  release: string;
}

export interface FilePosition {
  file: string;
  position: Position;
}

/** A release's objects, as our own rendering of its chart gives them. Nothing in it is masked. */
export interface LiveManifests {
  rendering: LiveRendering;
  /** Where its values are written: its last values file, or else its declaration. */
  source?: Place;
  /** What must be masked wherever it stands. Never store them. */
  secrets: string[];
}

/** Notes and reasons are sentences. */
export type LiveRendering =
  | {
      kind: 'rendered';
      notes: string[];
      /** `source` is Helm's name for the template. */
      manifests: { source: string; text: string; note?: string }[];
    }
  /** It is `missing` where fetching charts may help. */
  | { kind: 'failed' | 'missing'; reason: string };

/** Lines of the text of one of the `manifests`, which is given by its index. */
export interface ManifestLines {
  manifest: number;
  lines: number[];
}

/** The output of the real binary, which takes the place of our own load until its files change. */
export interface Resolution extends DeploymentParams {
  fingerprint: string;
  /** Of `helmfile build`. It holds secrets, and stays in memory. */
  build: string;
}

/** Client to server: each method's parameters and result. */
export interface Requests extends ChartRequests, EnvironmentRequests, ChangeRequests {
  'helmfile/entries': [params: null, result: EntrySummary[]];
  /** Answered once every environment and chart is checked, and its diagnostics are published. */
  'helmfile/settled': [params: null, result: null];
  'helmfile/deployment': [params: DeploymentParams, result: Deployment];
  'helmfile/select': [params: SelectParams, result: Selection];
  'helmfile/resolve': [params: Resolution, result: Deployment];
  /** The text of a file in a chart's archive, whose path goes on from the archive's, or in helmfile's cache. */
  'helmfile/chartFile': [params: { file: string }, result: string | null];
  /** Whether helmfile renders this file, or takes definitions from it. */
  'helmfile/isTemplate': [params: { file: string }, result: boolean];
  'helmfile/renderedState': [params: { file: string }, result: RenderedState | null];
  'helmfile/inactiveRanges': [params: { file: string }, result: Place['range'][]];
  /** Plain text that says for every release why it matched or did not. */
  'helmfile/explainSelector': [params: SelectParams, result: string];
  /** YAML with the origin of each value as a comment; secrets are masked unless `revealed`. */
  'helmfile/effectiveValues': [
    params: ReleaseParams & { withDefaults?: boolean; revealed?: boolean },
    result: string,
  ];
  /** The releases that read a values file, or that a place in a state file declares. */
  'helmfile/releasesAt': [params: FilePosition, result: ReleaseParams[]];
  'helmfile/liveManifests': [params: ReleaseParams, result: LiveManifests];
  /** What the value at a position made. A later request for the release ends this one, with no lines. */
  'helmfile/linesMade': [params: ReleaseParams & FilePosition, result: ManifestLines[]];
  /** The most specific values that made a line of a manifest. */
  'helmfile/valuesBehind': [
    params: ReleaseParams & { manifest: number; line: number },
    result: Place[],
  ];
}

/** Each method's parameters. */
export interface Notifications {
  /** Client to server. Replaces the earlier state whole. */
  'helmfile/clientState': ClientState;
  /** Server to client: the list of entries, or the deployments of these, may have changed. */
  'helmfile/changed': { entries: string[] };
}
