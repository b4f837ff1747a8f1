// Sorts the keys of a release's values into those that its chart can read and those that it cannot.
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
  /** Where each of the others is written. */
  readonly read: readonly Place[];
}

/** Without a cursor, which is for a chart that we cannot see, every key may be read. */
export function sortKeys(
  layers: readonly ValueMap[],
  merged: ValueMap,
  top: KeyCursor | undefined,
): SortedKeys {
  const unused: UnusedKey[] = [];
  const read: Place[] = [];
  const visit = (
    layer: ValueMap,
    container: Value,
    above: KeyPath,
    cursor: KeyCursor | undefined,
  ) => {
    if (!isContainer(container)) return;
    const judge = cursor?.isWhole ? undefined : cursor;
    for (const [step, value] of entriesOf(container)) {
      const [path, place] = [[...above, step], placeOf(container, step)];
      const inner = judge?.step(step);
      const isUnused =
        judge &&
        typeof step === 'string' &&
        !inner?.isKnown &&
        isClosedTo(step, judge, above, merged);
      if (place && isUnused) unused.push({ path, layer, place });
      else if (place?.keyNode) read.push(place);
      if (!isUnused) visit(layer, value, path, inner);
    }
  };
  for (const layer of layers) visit(layer, layer, [], top);
  return { unused, read };
}

/** Whether a key that no template names can have no effect in this map, and is not declared there. */
function isClosedTo(key: string, cursor: KeyCursor, path: KeyPath, merged: ValueMap): boolean {
  const names = cursor.names();
  // A map with no keys of the chart's own, such as `extra: {}`, is the user's to fill.
  if (names.includes(key) || (names.length === 0 && path.length > 0)) return false;
  if (!cursor.isTested || cursor.hasDefaultEntries) return true;
  // Even a key that is never read makes a map count as not empty.
  const map = entryAt(merged, path);
  return (
    !(map instanceof OpenMap) &&
    entriesOf(map).some(([other, value]) => value !== null && cursor.step(other).isKnown)
  );
}
