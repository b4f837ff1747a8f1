// Notes what a template sees of its data, so that it need not run again while all that is the same.
// The maps themselves take the notes, so no function can read an entry unseen.
import { isDeepStrictEqual } from 'node:util';
import { cached } from '../../../common/src/collections';
import { everyKey, NoticingMap } from './noticing-map';
import { Unknown } from './unknown';
import { Int64, OpenMap, Struct, type Value, type ValueMap } from './values';

/** What was seen of a value: a scalar itself, the items of a list, or some entries of a map. */
export type Sight = Value | undefined | MapSight | Sight[];

class MapSight {
  readonly entries = new Map<string, Sight>();
  marks: Map<string, unknown> | undefined;
  /** The key that differed last time. It is likely to differ again, so it is looked at first. */
  lastMiss: string | undefined;

  constructor(
    /** Set where it was asked for its size or all its keys, so that a new key matters. */
    readonly isWhole: boolean,
    readonly unknown: Unknown | undefined,
  ) {}
}

/** What else a render depends on of an entry, such as whether it is secret. It is compared with `===`. */
type MarkOf = (map: ValueMap, key: string) => unknown;

const deepest = 40;

/** A render is synchronous, so one table serves all of them. */
let seen: Map<ValueMap, Set<string | typeof everyKey>> | undefined;

class WatchedMap extends NoticingMap {
  protected willRead(key: string | typeof everyKey): void {
    if (seen) cached(seen, this, () => new Set()).add(key);
  }
}

class WatchedOpenMap extends OpenMap {}
// A class can have only one parent, so this one borrows the methods of the other.
for (const { prototype } of [NoticingMap, WatchedMap])
  Object.defineProperties(WatchedOpenMap.prototype, Object.getOwnPropertyDescriptors(prototype));

export function isWatched(value: Value | undefined): value is ValueMap {
  return value instanceof WatchedMap || value instanceof WatchedOpenMap;
}

/**
 * Changes the map itself, and with `isDeep` every map in it, though none behaves differently. A map
 * of another Go type is left as it is, and so only ever looks like itself.
 */
export function watched(map: ValueMap, isDeep = false): ValueMap {
  if (isDeep) map.forEach(watchAll);
  const { prototype } = map instanceof OpenMap ? WatchedOpenMap : WatchedMap;
  return Object.setPrototypeOf(map, prototype) as ValueMap;
}

export function watchAll(value: Value): void {
  if (Array.isArray(value)) return value.forEach(watchAll);
  const map = value instanceof Struct ? value.fields : value;
  if (map instanceof Map && (map.constructor === Map || map.constructor === OpenMap))
    watched(map as ValueMap, true);
}

function watchedMapOf(value: Value | undefined): ValueMap | undefined {
  const map = value instanceof Struct ? (value.fields as ValueMap) : value;
  return isWatched(map) ? map : undefined;
}

/**
 * Runs `work`, and tells what it saw of `data`. That is taken afterwards, so `work` must not
 * change it. Taking it reads the same entries again, which tells an outer call of them.
 */
export function watching<T>(data: Value, work: () => T, markOf?: MarkOf): [T, Sight] {
  const outer = seen;
  const notes = (seen = new Map<ValueMap, Set<string | typeof everyKey>>());
  let result: T;
  try {
    result = work();
  } finally {
    seen = outer;
  }
  const sights = new Map<ValueMap, MapSight>();
  const sightOf = (value: Value | undefined): Sight => {
    if (Array.isArray(value)) return value.map(sightOf);
    const map = watchedMapOf(value);
    if (!map) return value;
    const known = sights.get(map);
    if (known) return known;
    const keys = notes.get(map);
    const sight = new MapSight(keys?.has(everyKey) ?? false, unknownKeysOf(map));
    sights.set(map, sight);
    for (const key of (sight.isWhole ? map.keys() : keys) ?? []) {
      if (key === everyKey) continue;
      sight.entries.set(key, sightOf(map.get(key)));
      const mark = markOf?.(map, key);
      if (mark !== undefined) (sight.marks ??= new Map()).set(key, mark);
    }
    return sight;
  };
  return [result, sightOf(data)];
}

/** Whether a template would see the same of `value`. A map that another template made never counts as the same. */
export function looksAlike(
  sight: Sight,
  value: Value | undefined,
  markOf?: MarkOf,
  depth = 0,
): boolean {
  // A map that holds itself is rare enough to be rendered each time.
  if (depth > deepest) return false;
  if (Array.isArray(sight))
    return (
      Array.isArray(value) &&
      value.length === sight.length &&
      sight.every((item, index) => looksAlike(item, value[index], markOf, depth + 1))
    );
  if (!(sight instanceof MapSight)) return isSame(sight, value);
  const map = watchedMapOf(value);
  if (!map || !isSame(sight.unknown, unknownKeysOf(map))) return false;
  const { entries, marks, lastMiss } = sight;
  if (sight.isWhole && entries.size !== map.size) return false;
  const differs = (key: string) =>
    !looksAlike(entries.get(key), map.get(key), markOf, depth + 1) ||
    markOf?.(map, key) !== marks?.get(key);
  if (lastMiss !== undefined && differs(lastMiss)) return false;
  for (const key of entries.keys()) {
    if (key === lastMiss || !differs(key)) continue;
    sight.lastMiss = key;
    return false;
  }
  return true;
}

/** Whether the entry at a path was asked for. */
export function hasSeen(sight: Sight, [step, ...rest]: readonly (string | number)[]): boolean {
  if (step === undefined) return true;
  // A chart may replace its values by a copy, which takes no notes.
  if (sight instanceof Map) return true;
  if (Array.isArray(sight)) return hasSeen(sight[Number(step)], rest);
  const key = String(step);
  return (
    sight instanceof MapSight && sight.entries.has(key) && hasSeen(sight.entries.get(key), rest)
  );
}

function isSame(before: Value | undefined, now: Value | undefined): boolean {
  if (before instanceof Int64 && now instanceof Int64)
    return before.value === now.value && before.type === now.type;
  if (before instanceof Unknown && now instanceof Unknown)
    return before.constructor === now.constructor && before.placeholder() === now.placeholder();
  return Object.is(before, now);
}

function unknownKeysOf(map: ValueMap): Unknown | undefined {
  return map instanceof OpenMap ? map.unknown : undefined;
}

/** Whether two values are the same throughout. `isDeepStrictEqual` would tell a watched map from one that is not. */
export function areEqual(one: Value | undefined, other: Value | undefined): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, index) => areEqual(item, other[index]));
  if (!(one instanceof Map && other instanceof Map)) return isDeepStrictEqual(one, other);
  return (
    one.size === other.size &&
    isSame(unknownKeysOf(one), unknownKeysOf(other)) &&
    [...one].every(([key, item]) => areEqual(item, other.get(key)))
  );
}
