// Everything that can be wrong with a load, and the overrides that are silently lost, as plain
// data.
import type { SelectorError } from '../../../../common/src/selectors';
import type { TemplateFault, ValueMap } from '../../template';
import type { Origin } from '../../text/spans';
import type { YamlFault } from '../../yaml';
import type { SchemaFault } from '../schema';
import type { FileProblem } from './files';
import type { LoadedRelease } from './release';
import type { PathReference } from './sources';
import type { Written } from './written';

/**
 * Something that helmfile refuses or trips over while it loads. Faults are plain data; the rules
 * put them into words. A loop or a shared template may give several at one origin.
 */
export type Fault = {
  readonly origin: Origin;
  /**
   * `list`: every command fails. `run`: `list` succeeds, but a sync fails. `nothing`: helmfile
   * carries on, as after a missing file under `missingFileHandler: Warn`.
   */
  readonly stops: 'list' | 'run' | 'nothing';
} & FaultDetail;

export type FaultDetail =
  | {
      readonly kind: 'yaml';
      readonly fault: YamlFault;
      readonly use: TextUse;
      readonly rendered: boolean;
    }
  | {
      readonly kind: 'template';
      readonly fault: TemplateFault;
      readonly use: TextUse;
      /** The `.Values` that the template saw. */
      readonly values: ValueMap;
      /** The release that it was rendered for, by name. */
      readonly release?: string;
    }
  | { readonly kind: 'schema'; readonly fault: SchemaFault }
  /**
   * An unquoted action in a file that is not rendered. The file's other faults follow from it, and
   * are left out.
   */
  | { readonly kind: 'template-in-plain-yaml'; readonly use: TextUse }
  // The next three come from helmfile's checks of the raw text. Under a 0.x they stop nothing.
  | {
      readonly kind: 'no-top-level-key';
      readonly cause: 'empty' | 'utf-8-bom' | 'utf-16' | 'other';
    }
  | {
      readonly kind: 'key-after-releases';
      readonly key: 'bases' | 'environments';
      readonly releases: Origin;
    }
  /** The fault is placed at the later of the two keys. */
  | {
      readonly kind: 'environments-with-releases';
      readonly environments: Origin;
      readonly releases: Origin;
    }
  | {
      readonly kind: 'missing-file';
      readonly reference: PathReference;
      /** The `missingFileHandler` in force. One that helmfile does not know fails as `Error` does. */
      readonly handler?: Written<string>;
    }
  | {
      readonly kind: 'unreadable-file';
      readonly file: string;
      readonly problem: FileProblem['problem'];
    }
  | { readonly kind: 'bad-glob' }
  /** A glob among a release's values that matches more than one file. */
  | { readonly kind: 'ambiguous-glob' }
  /** A remote file under `HELMFILE_DISABLE_INSECURE_FEATURES`. */
  | { readonly kind: 'remote-disabled' }
  /** A values file, or an item of a values list, that is not a map. */
  | { readonly kind: 'values-not-a-map'; readonly found: 'list' | 'scalar' }
  /** A key in state values that YAML reads as a number, a boolean or null. */
  | { readonly kind: 'values-key-not-a-string'; readonly key: string }
  | { readonly kind: 'nested-base' }
  /**
   * Placed at a list in a base's state values, where an earlier base has something other than a
   * list under the same dotted `key`.
   */
  | { readonly kind: 'bases-clash'; readonly key: string; readonly earlier?: Origin }
  /** State files that include each other. `files` starts and ends with the same file. */
  | { readonly kind: 'include-cycle'; readonly files: readonly string[] }
  | { readonly kind: 'selector-syntax'; readonly selector: string; readonly error: SelectorError }
  | { readonly kind: 'selectors-without-path' }
  | { readonly kind: 'selectors-with-inherited' }
  | { readonly kind: 'inherits-without-path' }
  /** A top-level key together with the flag, or the variable, of the same meaning. */
  | { readonly kind: 'flag-conflict'; readonly key: 'namespace' | 'kubeContext' }
  | {
      readonly kind: 'invalid-choice';
      readonly key: ChoiceKey;
      readonly value: string;
      readonly choices: readonly string[];
    }
  | { readonly kind: 'unknown-template'; readonly name: string; readonly known: readonly string[] }
  /** Release templates that inherit each other. `names` starts and ends with the same name. */
  | { readonly kind: 'inherit-cycle'; readonly names: readonly string[] }
  | { readonly kind: 'missing-chart'; readonly release: string }
  /** Fields that refer to each other and never settle. */
  | { readonly kind: 'recursive-fields'; readonly release: string }
  /** A field such as `installedTemplate` rendered to something that is no boolean. */
  | { readonly kind: 'not-a-boolean'; readonly key: string }
  | {
      readonly kind: 'invalid-condition';
      readonly condition: string;
      readonly problem: ConditionProblem;
      /** The keys up to and including the one at fault. */
      readonly path: readonly string[];
      /** The keys that exist beside a missing one. */
      readonly known: readonly string[];
    }
  /**
   * Placed at the later of two releases with one id. `list` fails only where both are selected,
   * which `listReleases` works out.
   */
  | {
      readonly kind: 'duplicate-release';
      readonly release: LoadedRelease;
      readonly first: LoadedRelease;
    }
  | {
      readonly kind: 'undefined-need';
      readonly release: LoadedRelease;
      readonly id: string;
      readonly written: string;
    }
  /**
   * Placed at the need that closes the cycle. Each release needs the next, and the last needs the
   * first.
   */
  | { readonly kind: 'need-cycle'; readonly releases: readonly LoadedRelease[] }
  /**
   * The lock file has no version of this chart that fits. helmfile fails on that only where the
   * release is selected.
   */
  | {
      readonly kind: 'not-locked';
      readonly release: LoadedRelease;
      readonly lockFile: string;
      readonly chart: string;
      readonly version: string;
    }
  /** `what` names the limit, as in "state files in one load". */
  | { readonly kind: 'limit'; readonly what: string; readonly limit: number };

export type ConditionProblem = 'suffix' | 'missing-key' | 'not-a-map';
export type ChoiceKey = 'mergeStrategy' | 'updateStrategy' | 'except' | 'inherits';

/** What helmfile reads a text as, which decides how strictly it is parsed. */
export type TextUse = 'state' | 'state-values' | 'release-field' | 'release-values' | 'lock';

/** Something written that has no effect, because of how helmfile merges. */
export type LostOverride = {
  /** Where the value that has no effect is written. */
  readonly origin: Origin;
  /** Where the value that is in force is written. */
  readonly winner: Origin;
  readonly key: string;
} &
  /** A `false`, `0` or `""` that cannot override an earlier part, a base, a template or an includer. */
  (
    | { readonly kind: 'zero-value'; readonly over: 'part' | 'base' | 'template' | 'includer' }
    /** A declaration that an earlier base or document has too, in a helmfile where the first wins. */
    | { readonly kind: 'first-wins' }
    /** A label of a release that `commonLabels` or a built-in label replaces with another value. */
    | { readonly kind: 'label'; readonly by: 'common' | 'built-in' }
    /** A list, such as `releases`, that a later part discards. Both origins are those of the keys. */
    | { readonly kind: 'replaced-list'; readonly count: number }
  );
