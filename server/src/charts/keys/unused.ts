// Sorts the keys of a release's values into those that its chart can read and those that it cannot.
import { cached } from '../../../../common/src/collections';
import { isContainer, placeOf, type Place } from '../../state';
import type { KeyPath } from '../../state/schema';
import { OpenMap, type Value, type ValueMap } from '../../template';
import { entriesOf, entryAt } from '../values/entries';
import type { KeyCursor } from './key-cursor';

export interface UnusedKey {
  readonly path: KeyPath;
  /** The file, the inline map or the entry of `set` that it is in. */
  readonly layer: ValueMap;
  readonly place: Place;
}

export interface SortedKeys {
  /** The outermost ones only. */
  readonly unused: readonly UnusedKey[];
  /** For each layer, where its other keys are written. */
  readonly read: readonly KeyOffsets[];
}

/** By file, the offsets at which keys are written. */
export type KeyOffsets = ReadonlyMap<string, readonly number[]>;

interface SortedLayer {
  readonly top: KeyCursor | undefined;
  readonly unused: readonly UnusedKey[];
  readonly read: KeyOffsets;
}

/** For the files that many releases share. */
const sortedLayers = new WeakMap<ValueMap, SortedLayer>();

/** Without a cursor, which is for a chart that we cannot see, every key may be read. */
export function sortKeys(
  layers: readonly ValueMap[],
  merged: ValueMap,
  top: KeyCursor | undefined,
): SortedKeys {
  const sorted = layers.map((layer) => sortLayer(layer, merged, top));
  return { unused: sorted.flatMap(({ unused }) => unused), read: sorted.map(({ read }) => read) };
}

function sortLayer(layer: ValueMap, merged: ValueMap, top: KeyCursor | undefined): SortedLayer {
  const known = sortedLayers.get(layer);
  if (known && known.top === top) return known;
  const unused: UnusedKey[] = [];
  const read = new Map<string, number[]>();
  let restsOnOthers = false;
  const mergedAt = (path: KeyPath) => {
    restsOnOthers = true;
    return entryAt(merged, path);
  };
  const visit = (container: Value, above: KeyPath, cursor: KeyCursor | undefined) => {
    if (!isContainer(container)) return;
    const judge = cursor?.isWhole ? undefined : cursor;
    for (const [step, value] of entriesOf(container)) {
      const [path, place] = [[...above, step], placeOf(container, step)];
      const inner = judge?.step(step);
      const isUnused =
        judge &&
        typeof step === 'string' &&
        !inner?.isKnown &&
        isClosedTo(step, judge, above, mergedAt);
      const key = isUnused ? undefined : place?.keyOrigin;
      if (place && isUnused) unused.push({ path, layer, place });
      else if (key) cached(read, key.file, () => []).push(key.start);
      if (!isUnused) visit(value, path, inner);
    }
  };
  visit(layer, [], top);
  const sorted = { top, unused, read };
  if (!restsOnOthers) sortedLayers.set(layer, sorted);
  return sorted;
}

/** Whether a key that no template names can have no effect in this map, and is not declared there. */
function isClosedTo(
  key: string,
  cursor: KeyCursor,
  path: KeyPath,
  mergedAt: (path: KeyPath) => Value | undefined,
): boolean {
  const names = cursor.names();
  // A map with no keys of the chart's own, such as `extra: {}`, is the user's to fill.
  if (names.includes(key) || (names.length === 0 && path.length > 0)) return false;
  if (!cursor.isTested || cursor.hasDefaultEntries) return true;
  // Even a key that is never read makes a map count as not empty.
  const map = mergedAt(path);
  return (
    !(map instanceof OpenMap) &&
    entriesOf(map).some(([other, value]) => value !== null && cursor.step(other).isKnown)
  );
}
