// helmfile's ways of merging maps of values. None changes its arguments, and the same two maps
// always give the same object, which is what lets renders be cached by the identity of their data.
import {
  OpenMap,
  Unknown,
  UnknownEntry,
  type UnknownKind,
  type Value,
  type ValueMap,
} from '../../template';
import { newTable, takePlace } from './places';

export const noValues: ValueMap = new Map();

type Change = (value: Value, key: string) => Value | undefined;

interface Rule {
  /** Whether a null in the upper map replaces a lower value. */
  readonly nullWins: boolean;
  /** Whether a null in the upper map is left out even where the lower has no such key. */
  readonly dropsNull?: true;
  /** Whether an upper list is laid over a lower one item by item, rather than replacing it. */
  readonly patches: (upper: Value[]) => boolean;
  /**
   * The maps that a series of merges has made so far. Nobody else holds them, so they are changed
   * in place instead of copied.
   */
  readonly drafts?: Set<ValueMap>;
}

/**
 * What a layer with unknown keys may do to the layers beneath it, from least to most: add keys to
 * this one map, add keys at any depth, or also replace any value.
 */
const Effect = { thisMap: 0, anyMap: 1, anyValue: 2 } as const;

const effects: Record<UnknownKind, number> = {
  'encrypted-value': Effect.thisMap,
  'partly-read-file': Effect.anyMap,
  'partly-read-secrets': Effect.anyMap,
  'broken-file': Effect.anyMap,
  'failed-action': Effect.anyMap,
  external: Effect.anyValue,
  'random-text': Effect.anyValue,
  'fetched-secret': Effect.anyValue,
};

const overriding: Rule = { nullWins: true, patches: () => false };

/**
 * Merges as helmfile does within one `values` list, and as Helm merges a release's values: the
 * upper value always wins.
 */
export const override = merger(overriding);

/** `override` for a whole list, in time that grows with its size alone. It gives a new object. */
export function overrideAll(layers: readonly ValueMap[]): ValueMap {
  const rule = { ...overriding, drafts: new Set<ValueMap>() };
  return layers.length === 0
    ? noValues
    : layers.reduce((lower, upper) => mergeMaps(lower, upper, rule));
}

/**
 * Merges two layers of state values. A null leaves the lower value, and so a list that holds one
 * patches the lower list.
 */
export const layer = merger({ nullWins: false, patches: (list) => list.includes(null) });

/** Merges in `--state-values-set`, whose lists always patch the lower list by index. */
export const patch = merger({ nullWins: false, patches: () => true });

/** `patch` as helmfile had it before a null could add a key. */
export const patchWithoutNulls = merger({ nullWins: false, dropsNull: true, patches: () => true });

/** The same from before it patched lists. */
export const layerWithoutNulls = merger({ nullWins: false, dropsNull: true, patches: () => false });

/** A copy with the same maps and exactly their keys, in which every other value is unknown. */
export function withUnknownLeaves(map: ValueMap, unknown: Unknown): ValueMap {
  return copyEntries(map, (value) =>
    value instanceof Map ? withUnknownLeaves(value, unknown) : unknown,
  );
}

/** As `withUnknownLeaves`, but each map may have more keys. */
export function withUnknownValues(map: ValueMap, unknown: Unknown): ValueMap {
  return rebuild(map, unknown, (value) =>
    value instanceof Map ? withUnknownValues(value, unknown) : unknown,
  );
}

/**
 * A copy for a layer under an unknown condition. It can change the keys that it has, and no others.
 */
export function withUnknownEntries(map: ValueMap, unknown: Unknown): ValueMap {
  return copyEntries(map, () => new UnknownEntry(unknown));
}

/** A copy with each value changed, or left out where `change` gives undefined. */
export function copyEntries(map: ValueMap, change: Change): ValueMap {
  return rebuild(map, unknownKeysOf(map), change);
}

/** A deep copy, with `change` applied to all but maps and lists. */
export function copyValues(map: ValueMap, change = (value: Value) => value): ValueMap {
  const copy = (value: Value): Value => {
    if (!Array.isArray(value))
      return value instanceof Map ? copyValues(value, change) : change(value);
    const list = value.map(copy);
    newTable(list, value);
    return list;
  };
  return copyEntries(map, copy);
}

function merger(rule: Rule): (lower: ValueMap, upper: ValueMap) => ValueMap {
  const results = new WeakMap<ValueMap, WeakMap<ValueMap, ValueMap>>();
  return (lower, upper) => {
    if (upper === noValues) return lower;
    if (lower === upper || (lower === noValues && !rule.dropsNull)) return upper;
    const byUpper = results.get(lower) ?? new WeakMap<ValueMap, ValueMap>();
    const merged = byUpper.get(upper) ?? mergeMaps(lower, upper, rule);
    results.set(lower, byUpper.set(upper, merged));
    return merged;
  };
}

function mergeMaps(lower: ValueMap, upper: ValueMap, rule: Rule): ValueMap {
  const below = unknownKeysOf(lower);
  const above = unknownKeysOf(upper);
  const unknown = above && (!below || effects[above.kind] >= effects[below.kind]) ? above : below;
  let merged = lower;
  if (!rule.drafts?.has(lower) || unknown !== below) {
    merged = unknown ? new OpenMap(unknown, lower) : new Map(lower);
    newTable(merged, lower);
    rule.drafts?.add(merged);
  }

  if (above) {
    for (const [key, value] of lower)
      if (!upper.has(key)) merged.set(key, beneathUnknownKeys(value, above));
  }
  for (const [key, value] of upper) {
    const earlier = lower.get(key);
    if (value === null && !rule.nullWins && (earlier !== undefined || rule.dropsNull)) continue;
    merged.set(
      key,
      earlier === undefined ? withUnknownKeys(value, below) : mergeValues(earlier, value, rule),
    );
    takePlace(merged, upper, key);
  }
  return merged;
}

function mergeValues(lower: Value, upper: Value, rule: Rule): Value {
  if (lower === upper) return upper;
  if (lower instanceof Map && upper instanceof Map) return mergeMaps(lower, upper, rule);
  if (lower instanceof Unknown) return withUnknownKeys(upper, lower);
  const isPatch = Array.isArray(lower) && Array.isArray(upper) && rule.patches(upper);
  return isPatch ? patchList(lower, upper, rule) : upper;
}

function patchList(lower: Value[], upper: Value[], rule: Rule): Value[] {
  const list = [...lower];
  newTable(list, lower);
  upper.forEach((item, index) => {
    const earlier = lower[index];
    if (item === null && earlier !== undefined) return;
    const bothMaps = earlier instanceof Map && item instanceof Map;
    list[index] = bothMaps ? mergeMaps(earlier, item, rule) : item;
    takePlace(list, upper, index);
  });
  return list;
}

/**
 * What becomes of a value that lies beneath a map with unknown keys, one of which may be its own.
 */
function beneathUnknownKeys(value: Value, unknown: Unknown): Value {
  if (effects[unknown.kind] < Effect.anyValue) return withUnknownKeys(value, unknown);
  return value instanceof Map ? withUnknownValues(value, unknown) : unknown;
}

/**
 * Marks the maps of a value as open, where it may have been merged with an unknown one that has
 * more keys.
 */
function withUnknownKeys(value: Value, unknown: Unknown | undefined): Value {
  if (!unknown || !(value instanceof Map) || effects[unknown.kind] === Effect.thisMap) return value;
  return rebuild(value, unknown, (inner) => withUnknownKeys(inner, unknown));
}

function rebuild(map: ValueMap, unknown: Unknown | undefined, change: Change): ValueMap {
  const result = unknown ? new OpenMap(unknown) : new Map<string, Value>();
  for (const [key, value] of map) {
    const changed = change(value, key);
    if (changed !== undefined) result.set(key, changed);
  }
  newTable(result, map);
  return result;
}

function unknownKeysOf(map: ValueMap): Unknown | undefined {
  return map instanceof OpenMap ? map.unknown : undefined;
}
