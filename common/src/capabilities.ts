// What each version of helmfile does. No other file compares helmfile's version with a number.
import { cached } from './collections';
import { compareVersions, parseVersion } from './versions';

/** The newest helmfile that the project has been run against. It is assumed where no version is known. */
export const newestHelmfile = '1.7.4';
export const oldestHelmfile = '0.171.0';

/** `since` is the first version with the behaviour, and `until` the first that is without it again. */
export interface VersionSpan {
  since?: string;
  until?: string;
}

const capabilities = {
  // Files.
  /** Every state file is a template, whatever its name, and is rendered twice. */
  rendersEveryFile: { until: '1.0.0' },
  /** The keys `charts` and `context`. */
  formerKeys: { until: '1.0.0' },
  /** The default library reads YAML 1.2, as goccy's or as go-yaml v3. Before, it is go-yaml v2. */
  modernYaml: { since: '1.0.0' },
  /** That library is go-yaml v3, and `HELMFILE_GO_YAML_V3` replaces `HELMFILE_GOCCY_GOYAML`. */
  yamlV3: { since: '1.1.0' },
  /**
   * The top-level `missingFileHandler` covers an environment's `secrets` and the files of releases.
   * Before, it is only for sub-helmfiles, and without it a missing one is passed over.
   */
  topLevelHandler: { since: '1.1.4' },
  /** Among bases, and among the documents of a part, the last wins. Before, the first does. */
  lastBaseWins: { since: '1.1.8' },
  /** An environment that several bases declare joins their `values` and `secrets`. */
  joinsEnvironments: { since: '1.2.1' },
  /** Before, a later part that names no `helmBinary` resets it. */
  keepsHelmBinary: { since: '1.3.1' },
  /** Before, `lockFilePath` starts from the working folder. */
  lockPathFromState: { since: '1.3.1' },
  /** Before, the default lock file is looked for in the working folder. */
  lockBesideState: { since: '1.4.3' },
  /** An OCI chart `repository/a/b` is locked under the name `b`. `a/b` is still read. */
  locksOciByLastName: { since: '1.6.0' },

  // State values.
  /** A template of state values has `.Values`. Before, that is empty. */
  valuesTemplatesSeeValues: { since: '1.0.0' },
  /** Lists of the environment patch those of `values` by index, and a key that is null is dropped. */
  patchesEveryList: { since: '1.2.1', until: '1.3.0' },
  /**
   * Layers merge so that a null keeps the lower value, and `--state-values-set` is a layer of its
   * own that patches lists. Templates of state values see the top-level `values` too.
   */
  layeredValues: { since: '1.3.0' },
  /** The `values` of a `helmfiles` entry are merged as `--state-values-set` is. */
  entryValuesPatch: { since: '1.3.0', until: '1.4.2' },
  /** So is `--state-values-file`. */
  valuesFlagPatches: { since: '1.3.0', until: '1.4.5' },
  /** In state files and state values, `.Environment.Values` is the same as `.Values`. */
  environmentHoldsDefaults: { since: '1.3.0', until: '1.4.5' },
  /** State values are copied by printing and parsing them, so `1.0` becomes an integer. */
  reparsesValues: { until: '1.7.0' },

  // Releases and templates.
  /** `name`, `namespace` and `chart` are labels. Before, only selectors see them. */
  builtInLabels: { since: '1.0.0' },
  /** Before, `fromYaml` takes only a map. */
  fromYamlGivesAny: { since: '1.0.0' },
  /** `.Release.ChartVersion`. */
  chartVersionField: { since: '1.1.3' },
  /** `waitRetries` gives Helm a flag that Helm does not have. */
  passesWaitRetries: { until: '1.1.7' },
  /** `list` sorts its rows, and hangs beyond 100 files. */
  listGathersRows: { since: '1.2.0' },
  /** `list` prints `commonLabels` as they are written, over any other label of the name. */
  listRepeatsCommonLabels: { until: '1.4.3' },
  /** `trackMode: helm-legacy`. */
  legacyTrackMode: { since: '1.4.2' },
  /** `list` shows locked versions, and fails on a lock file that does not fit. */
  listReadsLock: { since: '1.4.3' },
  /** A sub-helmfile whose `selectors` contradict `-l` is skipped. Before, it runs with its own. */
  skipsContradicted: { since: '1.4.5' },
  /** A `ref+` fails where its keys lead to nothing or to a list. Before, it gives an empty text. */
  referencesNeedScalars: { since: '1.3.0', until: '1.6.0' },
  /** A `ref+` may lead to a map or a list, and a missing key gives null. */
  referencesGiveAnyValue: { since: '1.6.0' },
  /** `condition` may be `true` or `false`. */
  literalConditions: { since: '1.7.0' },

  // Variables, all of which start with `HELMFILE_`.
  /** `V1MODE` and `SKIP_INSECURE_TEMPLATE_FUNCTIONS`. */
  version0Variables: { until: '1.0.0' },
  /** Before, helmfile crashes as it starts if `DISABLE_INSECURE_FEATURES` is set. */
  runsWithoutInsecureFeatures: { since: '1.1.2' },
  /** `RENDER_YAML`. */
  renderYamlVariable: { since: '1.2.3' },
  /** `NAMESPACE`, `KUBE_CONTEXT`, `HELM_BINARY` and the others that stand in for a global flag. */
  flagVariables: { since: '1.5.2' },
  /** `DISABLE_INSECURE_TEMPLATE_FUNCTIONS` and `DISABLE_HOOKS`. */
  disableVariables: { since: '1.7.1' },

  // Flags and runs.
  /** A folder's files run side by side. */
  parallelFolders: { since: '1.2.0' },
  /** Before, it asks Helm for its version with a flag that Helm 4 does not have. */
  helm4: { since: '1.2.0' },
  /** A chart from a registry stays in helmfile's cache. */
  keepsPulledCharts: { since: '1.1.7' },
  /** `--sequential-helmfiles`. */
  sequentialFlag: { since: '1.3.0' },
  /** With that flag, the files of a folder that is named by a relative path do not find their values files. */
  sequentialLosesRelativePaths: { since: '1.3.1', until: '1.4.0' },
  /** `sync --timeout` reaches Helm. Before, the flag is ignored, and before 1.1.6 it is unknown. */
  syncTimeoutFlag: { since: '1.4.3' },
  /** Before, a values file at `C:\…` is taken for a remote address. */
  driveLetterValuesFiles: { since: '1.3.0' },
} satisfies Record<string, VersionSpan>;

export type Capability = keyof typeof capabilities;

/** `version` is the user's helmfile, such as `1.5.2`. */
export function helmfileHas(version: string | undefined, capability: Capability): boolean {
  return isWithin(version, capabilities[capability]);
}

export type Capabilities = Readonly<Record<Capability, boolean>>;

const byVersion = new Map<string | undefined, Capabilities>();

/** The whole table for one version, for code that asks often. A version always gives one object. */
export function capabilitiesOf(version: string | undefined): Capabilities {
  return cached(byVersion, version, () => {
    const names = Object.keys(capabilities) as Capability[];
    const answers = names.map((name) => [name, helmfileHas(version, name)]);
    return Object.fromEntries(answers) as Capabilities;
  });
}

export function isWithin(version: string | undefined, { since, until }: VersionSpan): boolean {
  const own = versionIn(version) ?? newestHelmfile;
  return !(since && isBefore(own, since)) && (!until || isBefore(own, until));
}

/** Such a helmfile may know keys that we do not. */
export function isNewerThanKnown(version: string | undefined): boolean {
  return isBefore(newestHelmfile, versionIn(version) ?? newestHelmfile);
}

export function isOlderThanKnown(version: string | undefined): boolean {
  return !isWithin(version, { since: oldestHelmfile });
}

/** The version in what helmfile or Helm printed. A build from source says 0.0.0, which tells nothing. */
export function versionIn(output: string | undefined): string | undefined {
  const version = /\d+\.\d+(\.\d+)?|^v?\d+$/.exec(output ?? '')?.[0];
  return version && /[1-9]/.test(version) ? version : undefined;
}

function isBefore(version: string, other: string): boolean {
  const [first, second] = [parseVersion(version), parseVersion(other)];
  return !!first && !!second && compareVersions(first, second) < 0;
}
