// A release as helmfile would act on it, after inheritance and release templating.
import type { UnknownField } from '../../../../common/src/protocol';
import type { Unknown } from '../../template';
import type { Origin } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import type { Rendered, ValuesEntry } from './sources';
import type { Effective, Fields, Written } from './written';

export interface LoadedRelease {
  /**
   * Identifies the release within its load. It survives edits that keep the release's file and id.
   */
  readonly key: string;
  /** helmfile's own id: `name`, `namespace/name`, `context/namespace/name` or `context//name`. */
  readonly id: string;
  /** Its item in `releases`. */
  readonly node: YamlNode;
  /** Its `name` as written in its own item, else the start of the item. */
  readonly declaration: Origin;
  /** Keys with a scalar value, after `inherit` and before release templating. */
  readonly fields: Fields;
  /** The items of the keys whose value is a list, at the same stage as `fields`. */
  readonly lists: ReadonlyMap<string, readonly YamlNode[]>;
  readonly name: Effective;
  readonly namespace: Effective;
  readonly chart: Effective;
  /** The pinned version where a lock file applies, and else the written one. */
  readonly version: Effective;
  readonly writtenVersion: Effective;
  /** The context in its id: the state's override, its own, or that of `helmDefaults`. */
  readonly idContext: Effective;
  /** What Helm is given: `idContext`, else the environment's. */
  readonly kubeContext: Effective;
  /** The labels as selectors see them, `commonLabels` and the built-in ones included. */
  readonly labels: ReadonlyMap<string, Label>;
  /** The labels as `list` and `.Release.Labels` have them. A 0.x leaves out the built-in ones. */
  readonly ownLabels: ReadonlyMap<string, Label>;
  readonly condition?: Written<string>;
  readonly enabled: boolean;
  readonly installed: boolean;
  readonly needs: readonly Need[];
  /** `valuesTemplate`, then `values`, after release templating. */
  readonly values: readonly ValuesEntry[];
  readonly secrets: readonly ValuesEntry[];
  readonly hooks: readonly LoadedHook[];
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
}

export interface Need {
  /** The item of `needs`, after release templating. */
  readonly written: Written<string>;
  /** The id that helmfile looks for. */
  readonly id: string;
  /**
   * The releases of the same state with that id: none where it is undefined, and several where it
   * is a duplicate.
   */
  readonly targets: readonly LoadedRelease[];
}

export interface ReleaseTemplate {
  readonly name: Written<string>;
  readonly node: YamlNode;
}

export interface LoadedHook {
  readonly node: YamlNode;
  readonly events: readonly Written<string>[];
  /** The command and its arguments are not rendered, as helmfile does that when the hook fires. */
  readonly command?: Written<string>;
  readonly args: readonly Written<string>[];
}

export function isUnknown({ unknowns }: LoadedRelease, ...fields: UnknownField[]): boolean {
  return unknowns.some(({ field }) => fields.includes(field));
}

/** Whether the release is there whatever the unknown conditions turn out to be. */
export function isCertain(release: LoadedRelease): boolean {
  return !isUnknown(release, 'presence');
}
