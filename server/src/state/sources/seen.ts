// Notes all that a render depends on, so that a later use can tell without rendering that it would give the same.
import { looksAlike, watchAll, watching, type Value, type ValueMap } from '../../template';
import { placeOf } from '../values/places';
import type { Reader } from './reader';
import type { Seen } from './recent-renders';

/** `usesPlaces` is asked once the work is done. */
export function seeing<T>(
  reader: Reader,
  data: Value,
  run: () => T,
  usesPlaces: () => boolean,
): [T, Seen] {
  watchAll(data);
  const [[result, sight], work] = reader.recording(() =>
    watching(data, run, (map, key) => (usesPlaces() ? nodeOf : secrecyOf)(map, key)),
  );
  return [result, { sight, work, usesPlaces: usesPlaces() }];
}

/** If it would, the reader's current work depends on the same files from now on. */
export function wouldSee(reader: Reader, data: Value, { sight, work, usesPlaces }: Seen): boolean {
  watchAll(data);
  return looksAlike(sight, data, usesPlaces ? nodeOf : secrecyOf) && reader.adopt(work);
}

function secrecyOf(map: ValueMap, key: string): true | undefined {
  return placeOf(map, key)?.sensitive || undefined;
}

/** Equal values that are written in two places give two source maps. */
function nodeOf(map: ValueMap, key: string): unknown {
  return placeOf(map, key)?.node;
}
