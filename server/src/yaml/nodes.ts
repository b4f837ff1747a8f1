// The tree that `parseYaml` gives: nodes that know where they are written, and faults.
import type { Origin } from '../text/spans';

/**
 * A value of a YAML document. Aliases and merge keys are already resolved, so a reader meets only
 * these three kinds. Nodes are shared, and `origin` is a getter: never change or spread one.
 */
export type YamlNode = YamlScalar | YamlMap | YamlList;

interface Placed {
  /** Offsets into the text that was parsed, quotes included, anchor and tag left out. */
  readonly start: number;
  readonly end: number;
  /** Where it is written. For an alias that is the anchored node, with the alias first in `via`. */
  readonly origin: Origin;
}

export type ScalarStyle = 'plain' | 'single' | 'double' | 'literal' | 'folded';

/** What go-yaml v3 takes a scalar for. Only `true` and `false` are `bool`; `yes` is a `str`. */
type ScalarType = 'null' | 'bool' | 'int' | 'float' | 'timestamp' | 'str';

export interface YamlScalar extends Placed {
  readonly kind: 'scalar';
  /** The spelling, after unquoting and folding: `1.10` stays `1.10`. Empty for an absent value. */
  readonly text: string;
  readonly style: ScalarStyle;
  readonly type: ScalarType;
  /** An `int` is a bigint, a `float` a number, and a `timestamp` its spelling. */
  readonly value: null | boolean | bigint | number | string;
}

export interface YamlMap extends Placed {
  readonly kind: 'map';
  readonly flow: boolean;
  /**
   * Its own entries in order, then what `<<` adds. No key occurs twice: a repeated one, like one
   * that is a map or a list, is a fault and is left out.
   */
  readonly entries: readonly YamlEntry[];
}

export interface YamlEntry {
  readonly key: YamlScalar;
  readonly value: YamlNode;
  /** Set where a merge key brought the entry in. */
  readonly merged?: true;
}

export interface YamlList extends Placed {
  readonly kind: 'list';
  readonly flow: boolean;
  readonly items: readonly YamlNode[];
}

/** Why go-yaml would refuse the text. */
export type YamlFault = {
  /** A plain sentence that quotes no value. */
  readonly message: string;
  /** Offsets into the text that was parsed. */
  readonly start: number;
  readonly end: number;
  readonly origin: Origin;
} & (
  | {
      readonly kind: 'syntax';
      /** The document before it is sound, and a reader of that one alone never gets this far. */
      readonly afterDocument?: true;
    }
  | {
      readonly kind: 'duplicate-key';
      readonly key: string;
      readonly first: Origin;
      /** One of the two comes through `<<`, which only go-yaml v2 objects to. */
      readonly throughMerge?: true;
    }
  | { readonly kind: 'unknown-anchor'; readonly anchor: string }
  /** An unquoted `{{ }}`, which YAML reads as a map whose key is a map. */
  | { readonly kind: 'template-as-key' }
  | { readonly kind: 'limit' }
);

export interface ParsedYaml {
  /** The root of each document. An empty one is a null scalar; a text of comments has none. */
  readonly documents: readonly YamlNode[];
  /** In text order. The documents then hold what could still be read. */
  readonly faults: readonly YamlFault[];
}

/** Tells where a stretch of the parsed text was written. */
export type Locate = (start: number, end: number) => Origin;

/** For text that stands unchanged in `file`, from offset `shift` on. */
export function locateIn(file: string, shift = 0): Locate {
  return (start, end) => ({ file, start: start + shift, end: end + shift });
}

/** The entry of a map with this key. */
export function entryOf(node: YamlNode | undefined, key: string): YamlEntry | undefined {
  return node?.kind === 'map' ? node.entries.find((entry) => entry.key.text === key) : undefined;
}

/** A node at the same place, with other content. */
export function changed<T extends YamlNode>(node: T, changes: Partial<T>): T {
  return Object.create(node, Object.getOwnPropertyDescriptors(changes)) as T;
}
