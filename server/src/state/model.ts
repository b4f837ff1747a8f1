// What helmfile loads, with the origin of every value. All of it is immutable and may be shared
// between loads. `origin` and `keyOrigin` are often getters, so never spread these objects.
import type { UnknownField } from '../../../common/src/protocol';
import type { Rendering, Template as ParsedTemplate, Unknown, Value, ValueMap } from '../template';
import type { Origin, Span } from '../text/spans';
import type { YamlEntry, YamlNode } from '../yaml';
import type { Fault, LostOverride } from './faults';
import type { LoadOptions } from './options';

export type { UnknownField };

/** One entry file or folder, loaded in one environment. Selectors are applied afterwards. */
export interface Load {
  readonly options: LoadOptions;
  readonly environment: string;
  /** Why helmfile would not get as far as a state file, such as a missing `-f`. */
  readonly refusal?: string;
  readonly roots: readonly Visit[];
  /** All of them, skipped ones too, in helmfile's order for a sync: sub-helmfiles first. */
  readonly visits: readonly Visit[];
  /** Those of every state, and those of the tree itself, such as a cycle of includes. */
  readonly faults: readonly Fault[];
  readonly gaps: readonly Gap[];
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
  /** Set where an entry on the way here replaces `-l`. Empty selects everything. */
  readonly selectors?: readonly Written<string>[];
  /** Set where an entry on the way here stands under an unknown condition. */
  readonly uncertain?: Unknown;
}

/** One state file with its bases, under one set of given values. */
export interface State {
  /** Unique within its load: the path, with `#2` and so on for a file that is included again. */
  readonly key: string;
  readonly file: string;
  /** What its relative paths start from. */
  readonly folder: string;
  /** helmfile's working folder while it handles this file. */
  readonly cwd: string;
  /** Set where helmfile leaves the file out. It then has no releases or includes. */
  readonly skipped?: Skip;
  /** A fault or an unknown may hide declarations, so the absence of one proves nothing. */
  readonly incomplete: boolean;
  /** Its own parts and those of its bases, in the order in which they were rendered. */
  readonly parts: readonly Part[];
  readonly bases: readonly PathReference[];
  readonly environment: string;
  /** The definitions in force after merging. */
  readonly environments: ReadonlyMap<string, Environment>;
  readonly scope: Scope;
  /** What `.Values` holds after the last part. */
  readonly values: ValueMap;
  /** What its `helmfiles` entry or the command line handed it. */
  readonly givenValues?: ValueMap;
  /** Paths under `values` and under the selected environment, as they were resolved. */
  readonly valuesPaths: readonly PathReference[];
  /** The files behind those paths, and behind the `values` of its `helmfiles` entries. */
  readonly valuesFiles: readonly ValuesFile[];
  /** Top-level keys with a scalar value, such as `namespace` and `helmBinary`. */
  readonly fields: Fields;
  readonly helmDefaults: Fields;
  /** `helmDefaults.args` and `helmDefaults.syncArgs`. */
  readonly helmArgs: readonly string[];
  readonly syncArgs: readonly string[];
  /** `-n`, else the top-level `namespace`. Empty where neither is set. */
  readonly namespace: string;
  /** `--kube-context`, else the top-level `kubeContext`. */
  readonly kubeContext: string;
  readonly commonLabels: ReadonlyMap<string, Written<string>>;
  readonly templates: ReadonlyMap<string, Template>;
  readonly defaultInherit: readonly Written<string>[];
  readonly repositories: readonly Repository[];
  readonly hooks: readonly Hook[];
  readonly includes: readonly Include[];
  /** In file order, disabled ones included. */
  readonly releases: readonly Release[];
  /** The lock file, where one exists and applies. */
  readonly lockFile?: string;
  readonly lostOverrides: readonly LostOverride[];
  readonly faults: readonly Fault[];
  readonly gaps: readonly Gap[];
}

/** What templates see as `.Environment`. `.Values` is its three layers, merged. */
export interface Scope {
  readonly name: string;
  readonly kubeContext: string;
  /** From the top-level `values`. */
  readonly defaults: ValueMap;
  /** From the environment, and from the includer or `--state-values-file`. */
  readonly values: ValueMap;
  /** From `--state-values-set` and `--state-values-set-string`. */
  readonly overrides: ValueMap;
}

export interface Skip {
  /** Whether the file declares other environments, or none at all. */
  readonly reason: 'environment-undefined' | 'no-environments';
  /** The `environments` key that decided it, else the file's first line. */
  readonly origin: Origin;
}

/** An unknown that may hide whole releases or values, such as a remote base. */
export interface Gap {
  readonly unknown: Unknown;
  readonly origin: Origin;
}

/** Text that helmfile read as YAML, after rendering where it is a template. */
export interface Source {
  /** The stretch of the file that it came from. */
  readonly span: Span;
  /** What was parsed. */
  readonly text: string;
  /** Absent for plain YAML, where `text` is the span's own text. */
  readonly rendered?: Rendered;
  readonly documents: readonly YamlNode[];
}

/** One run of a template. `traceOf` repeats it with a trace. */
export interface Rendered {
  readonly template: ParsedTemplate;
  /** What `.` is. */
  readonly data: Value;
  /** Where its partials are, and what its paths start from. */
  readonly folder: string;
  readonly rendering: Rendering;
}

/** A slice of a state file or base between `---` lines. */
export interface Part extends Source {
  /** Counts from 0 in its own file. */
  readonly index: number;
  /** For a part of a base, the `bases` item that named it. */
  readonly base?: Origin;
  /** The `.Values` that it saw: those of earlier parts, and the given ones. */
  readonly values: ValueMap;
}

export interface ValuesFile extends Source {
  /** The `.Values` that it saw, if it is a template. */
  readonly seen?: ValueMap;
  readonly values: ValueMap;
}

/** A value, and where it is written. */
export interface Written<T> {
  /** Unknown text reads `<unknown>`. */
  readonly value: T;
  readonly origin: Origin;
  /** Of its key, where it has one. */
  readonly keyOrigin?: Origin;
  /** The node as parsed, before release templating. */
  readonly node: YamlNode;
  readonly unknown?: Unknown;
}

/** Entries by key, as parsed. A null value counts as absent and is left out. */
export type Fields = ReadonlyMap<string, YamlEntry>;

/** A path as written, and what it led to. */
export interface PathReference {
  readonly role: PathRole;
  readonly path: Written<string>;
  /** Absolute; a glob stays a glob. For a remote or unknown path, the text itself. */
  readonly target: string;
  /** Sorted. Empty where it is missing or cannot be told. */
  readonly files: readonly string[];
  readonly remote: boolean;
  /** Set where it cannot be told: a remote file that is not cached, or an unknown path. */
  readonly unknown?: Unknown;
}

export type PathRole =
  | 'base'
  | 'helmfile'
  | 'state-values'
  | 'environment-values'
  | 'environment-secrets'
  | 'helmfile-values'
  | 'release-values'
  | 'release-secrets'
  | 'set-file';

/** An item of a `values` or `secrets` list: a path or an inline map. */
export type ValuesEntry =
  | { readonly kind: 'path'; readonly path: Written<string> }
  | { readonly kind: 'inline'; readonly node: YamlNode };

export interface Environment {
  readonly name: Written<string>;
  readonly values: readonly ValuesEntry[];
  readonly secrets: readonly Written<string>[];
  readonly kubeContext?: Written<string>;
  readonly missingFileHandler?: Written<string>;
  readonly mergeStrategy?: Written<string>;
}

export interface Template {
  readonly name: Written<string>;
  readonly node: YamlNode;
  readonly inherits: readonly Written<string>[];
}

export interface Repository {
  readonly node: YamlNode;
  readonly name?: Written<string>;
  readonly url?: Written<string>;
  readonly oci: boolean;
}

export interface Hook {
  readonly node: YamlNode;
  readonly events: readonly Written<string>[];
  /** As written: helmfile renders these when the hook fires. */
  readonly command?: Written<string>;
  readonly args: readonly Written<string>[];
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
  readonly values: readonly ValuesEntry[];
  /** Its `values`, merged. Absent where it has none. */
  readonly givenValues?: ValueMap;
  /** Those of its state's faults that come from its `values`. */
  readonly faults: readonly Fault[];
  readonly uncertain?: Unknown;
}

/** The effective value of a field. It has no origin where it is unset or comes from a flag. */
export interface Effective {
  /** Empty where it is unset. Unknown text reads `<unknown>`. */
  readonly value: string;
  readonly origin?: Origin | undefined;
  readonly node?: YamlNode;
  readonly unknown?: Unknown;
}

export interface Release {
  /** Unique within its load, and unchanged by edits that keep its file and identity. */
  readonly key: string;
  /** helmfile's own: `name`, `namespace/name`, `context/namespace/name` or `context//name`. */
  readonly id: string;
  /** Its item in `releases`. */
  readonly node: YamlNode;
  /** Its `name` as written in its own item, else the start of the item. */
  readonly declaration: Origin;
  /** Keys with a scalar value, after `inherit` and before release templating. */
  readonly fields: Fields;
  /** The items of its list-valued keys, likewise. */
  readonly lists: ReadonlyMap<string, readonly YamlNode[]>;
  /** The templates that its own item names. */
  readonly inherits: readonly Written<string>[];
  /** Every template that it took fields from, in the order of merging. */
  readonly templates: readonly Template[];
  readonly name: Effective;
  readonly namespace: Effective;
  readonly chart: Effective;
  /** From the lock file, where one applies. */
  readonly version: Effective;
  /** The context in its id: the state's override, its own, or that of `helmDefaults`. */
  readonly idContext: Effective;
  /** What Helm is given: `idContext`, else the environment's. */
  readonly kubeContext: Effective;
  /** As selectors see them, `commonLabels` and the built-in ones included. */
  readonly labels: ReadonlyMap<string, Label>;
  readonly condition?: Written<string>;
  readonly enabled: boolean;
  readonly installed: boolean;
  readonly needs: readonly Need[];
  /** `valuesTemplate`, then `values`, after release templating. */
  readonly values: readonly ValuesEntry[];
  readonly secrets: readonly ValuesEntry[];
  readonly hooks: readonly Hook[];
  /** `setTemplate` after release templating, then `set`, then `setString`. */
  readonly set: readonly SetEntry[];
  /** Its fields that went through release templating, where they stand verbatim in their file. */
  readonly renderedFields: readonly Rendered[];
  readonly unknowns: readonly { readonly field: UnknownField; readonly unknown: Unknown }[];
}

export interface SetEntry {
  readonly name: string;
  /** Set where the value stays a string. */
  readonly asString: boolean;
  readonly node: YamlNode;
  readonly value?: Written<string>;
  readonly file?: Written<string>;
  readonly values: readonly Written<string>[];
}

export interface Label extends Effective {
  readonly from: 'release' | 'common' | 'built-in';
  readonly keyOrigin?: Origin | undefined;
}

export interface Need {
  /** After release templating. */
  readonly written: Written<string>;
  /** The id that helmfile looks for. */
  readonly id: string;
  /** The releases of the same state with that id: none where it is undefined, two for twins. */
  readonly targets: readonly Release[];
  /** It has no target, but an unknown or an earlier fault may be the reason. */
  readonly undecided: boolean;
}

/** What Helm would be given for one release, apart from the chart's own values. */
export interface ReleaseValues {
  /** Merged as Helm merges them, `set` included. `placeOf` tells the origin of each entry. */
  readonly values: ValueMap;
  /** The paths under `values` and `secrets`, and the files of `set`. */
  readonly paths: readonly PathReference[];
  readonly files: readonly ValuesFile[];
  /** None of these stops `list`. */
  readonly faults: readonly Fault[];
}
