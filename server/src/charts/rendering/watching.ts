// Notes what a template sees of its data, so that it need not run again while all that is the same.
// The maps themselves take the notes, so no function can read an entry unseen.
import { cached } from '../../../../common/src/collections';
import type { KeyPath } from '../../state/schema';
import { Int64, OpenMap, Unknown, type Value, type ValueMap } from '../../template';
import { everyKey, NoticingMap } from './noticing-map';

/** What was seen of a value: a scalar itself, the items of a list, or some entries of a map. */
export type Sight = Value | undefined | MapSight | Sight[];

class MapSight {
  readonly entries = new Map<string, Sight>();

  constructor(
    /** Set where it was asked for its size or all its keys, so that a new key matters. */
    readonly isWhole: boolean,
    readonly unknown: Unknown | undefined,
  ) {}
}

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

/** Changes the map itself, and with `isDeep` every map in it, so they must be the caller's own. */
export function watched(map: ValueMap, isDeep = false): ValueMap {
  const watch = (value: Value): void => {
    if (Array.isArray(value)) value.forEach(watch);
    else if (value instanceof Map && !isWatched(value)) watched(value, true);
  };
  if (isDeep) map.forEach(watch);
  const { prototype } = map instanceof OpenMap ? WatchedOpenMap : WatchedMap;
  return Object.setPrototypeOf(map, prototype) as ValueMap;
}

/** Runs `work`, and tells what it saw of `data`. That is taken afterwards, so `work` must not
 * change it. Taking it reads the same entries again, which tells an outer call of them. */
export function watching<T>(data: ValueMap, work: () => T): [T, Sight] {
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
    if (!isWatched(value)) return value;
    const known = sights.get(value);
    if (known) return known;
    const keys = notes.get(value);
    const sight = new MapSight(keys?.has(everyKey) ?? false, unknownKeysOf(value));
    sights.set(value, sight);
    for (const key of (sight.isWhole ? value.keys() : keys) ?? [])
      if (key !== everyKey) sight.entries.set(key, sightOf(value.get(key)));
    return sight;
  };
  return [result, sightOf(data)];
}

/** Whether a template would see the same of `value`. A map that another template made never counts as the same. */
export function looksAlike(sight: Sight, value: Value | undefined, depth = 0): boolean {
  // A map that holds itself is rare enough to be rendered each time.
  if (depth > deepest) return false;
  if (Array.isArray(sight))
    return (
      Array.isArray(value) &&
      value.length === sight.length &&
      sight.every((item, index) => looksAlike(item, value[index], depth + 1))
    );
  if (!(sight instanceof MapSight)) return isSame(sight, value);
  if (!isWatched(value) || !isSame(sight.unknown, unknownKeysOf(value))) return false;
  if (sight.isWhole && sight.entries.size !== value.size) return false;
  for (const [key, item] of sight.entries)
    if (!looksAlike(item, value.get(key), depth + 1)) return false;
  return true;
}

/** Whether the entry at a path was asked for. */
export function hasSeen(sight: Sight, [step, ...rest]: KeyPath): boolean {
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
