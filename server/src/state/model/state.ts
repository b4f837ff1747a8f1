// A load, the tree of state files that it visits, and what each of them declares.
import type { Capabilities } from '../../../../common/src/capabilities';
import type { Unknown, ValueMap } from '../../template';
import type { Origin } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import type { Fault, LostOverride } from './faults';
import type { LoadOptions } from './options';
import type { LoadedHook, LoadedRelease, ReleaseTemplate } from './release';
import type { Part, PathReference, ValuesEntry, ValuesFile } from './sources';
import type { Fields, Written } from './written';

/** One entry file or folder, loaded in one environment. Selectors are applied afterwards. */
export interface Load {
  readonly options: LoadOptions;
  readonly environment: string;
  /** Why helmfile would not get as far as a state file, such as a missing `-f`. */
  readonly refusal?: string;
  readonly roots: readonly Visit[];
  /** Every visit, skipped ones too, in helmfile's order for a sync: sub-helmfiles first. */
  readonly visits: readonly Visit[];
  /** The faults of every state, and those of the tree itself, such as a cycle of includes. */
  readonly faults: readonly Fault[];
  readonly unknownContent: readonly UnknownContent[];
  /** The files whose text was read. */
  readonly files: ReadonlySet<string>;
}

/** A state's place in the tree of includes. */
export interface Visit {
  /** The same object as in the last load, as long as nothing that it depends on has changed. */
  readonly state: State;
  readonly parent?: Visit;
  /** The parent's `helmfiles` entry that led here. */
  readonly include?: Include;
  readonly children: readonly Visit[];
  /**
   * Set where a `helmfiles` entry on the way here replaces `-l`. An empty list selects everything.
   */
  readonly selectors?: readonly Written<string>[];
  /** Set where a `helmfiles` entry on the way here stands under an unknown condition. */
  readonly unknownCondition?: Unknown;
}

/** One state file with its bases, under one set of given values. */
export interface State {
  /**
   * Identifies the state within its load: the path, with `#2` and so on for a file that is included
   * again.
   */
  readonly key: string;
  readonly file: string;
  /** The folder that its relative paths start from. */
  readonly folder: string;
  /** helmfile's working folder while it handles this file. */
  readonly cwd: string;
  /** Set where helmfile leaves the file out. It then has no releases or includes. */
  readonly skipped?: Skip;
  /**
   * Set where a fault or an unknown may keep declarations from us, so the absence of one proves
   * nothing.
   */
  readonly incomplete: boolean;
  /** Its own parts and those of its bases, in the order in which they were rendered. */
  readonly parts: readonly Part[];
  readonly bases: readonly PathReference[];
  readonly environment: string;
  /** The definitions of environments that are in force after merging. */
  readonly environments: ReadonlyMap<string, Environment>;
  readonly scope: EnvironmentScope;
  /** What `.Values` holds after the last part. */
  readonly values: ValueMap;
  /** The state values that its `helmfiles` entry or the command line handed it. */
  readonly givenValues?: ValueMap;
  /** Paths under `values` and under the selected environment, as they were resolved. */
  readonly valuesPaths: readonly PathReference[];
  /** The files behind those paths, and behind the `values` of its `helmfiles` entries. */
  readonly valuesFiles: readonly ValuesFile[];
  /** Top-level keys with a scalar value, such as `namespace` and `helmBinary`. */
  readonly fields: Fields;
  readonly helmDefaults: Fields;
  readonly commonLabels: Fields;
  readonly apiVersions: readonly Written<string>[];
  /** `helmDefaults.args` and `helmDefaults.syncArgs`. */
  readonly helmArgs: readonly string[];
  readonly syncArgs: readonly string[];
  /** `-n`, else the top-level `namespace`. Empty where neither is set. */
  readonly namespace: string;
  /** `--kube-context`, else the top-level `kubeContext`. */
  readonly kubeContext: string;
  readonly templates: ReadonlyMap<string, ReleaseTemplate>;
  readonly repositories: readonly Repository[];
  readonly hooks: readonly LoadedHook[];
  readonly includes: readonly Include[];
  /** In file order, disabled ones included. */
  readonly releases: readonly LoadedRelease[];
  /** The lock file, where one exists and applies. */
  readonly lockFile?: string;
  readonly lostOverrides: readonly LostOverride[];
  readonly faults: readonly Fault[];
  readonly unknownContent: readonly UnknownContent[];
}

/** What templates see as `.Environment`. `.Values` is its three layers, merged. */
export interface EnvironmentScope {
  readonly name: string;
  /** What the user's helmfile does, which decides how the layers merge. */
  readonly has: Capabilities;
  readonly kubeContext: string;
  /** From the top-level `values`. */
  readonly defaults: ValueMap;
  /** From the environment, and from the includer or `--state-values-file`. */
  readonly values: ValueMap;
  /** From `--state-values-set` and `--state-values-set-string`, where they are a layer apart. */
  readonly overrides: ValueMap;
}

export interface Skip {
  /** Whether the file declares other environments, or none at all. */
  readonly reason: 'environment-undefined' | 'no-environments';
  /** The `environments` key that decided it, else the file's first line. */
  readonly origin: Origin;
}

/** An unknown that may stand for whole releases or values, such as a remote base. */
export interface UnknownContent {
  readonly unknown: Unknown;
  readonly origin: Origin;
}

export interface Environment {
  readonly name: Written<string>;
  readonly values: readonly ValuesEntry[];
  readonly secrets: readonly Written<string>[];
  readonly kubeContext?: Written<string>;
  readonly missingFileHandler?: Written<string>;
  readonly mergeStrategy?: Written<string>;
}

export interface Repository {
  readonly node: YamlNode;
  readonly name?: Written<string>;
  readonly url?: Written<string>;
  readonly oci: boolean;
}

/** An item of `helmfiles`. */
export interface Include {
  readonly node: YamlNode;
  /** Its `files` are what the path or glob matched: state files or folders of them. */
  readonly reference: PathReference;
  /** Undefined where the key is absent, which is not the same as empty. */
  readonly selectors?: readonly Written<string>[];
  readonly selectorsInherited: boolean;
  /** The sections of the includer that its `inherits` hands on. */
  readonly inherits: readonly string[];
  /** Its `values`, merged. Absent where it has none. */
  readonly givenValues?: ValueMap;
  /** The faults of the includer that come from this entry's `values`. */
  readonly faults: readonly Fault[];
  readonly unknownCondition?: Unknown;
}
