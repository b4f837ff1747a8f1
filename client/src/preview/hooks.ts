// Compares a chart's hooks, whose names and contents charts often make anew at each render.
import { isDeepStrictEqual } from 'node:util';
import type { KubeObject } from '../cluster/model/objects';
import { isMap } from '../util/untyped';
import { compareObjects, type ObjectChange } from './compare';

/** A hook that has only another name is the same, since many are named by chance or by the revision. */
export function compareHooks(
  before: KubeObject[],
  after: KubeObject[],
  namespace: string,
): ObjectChange[] {
  const changes = compareObjects(before, after, namespace);
  const nameless = (object?: KubeObject) =>
    object && { ...object, metadata: { ...object.metadata, name: '' } };
  const left = new Set(changes);
  for (const added of changes.filter(({ kind }) => kind === 'added')) {
    const twin = [...left].find(
      ({ kind, before }) =>
        kind === 'removed' && isDeepStrictEqual(nameless(before), nameless(added.after)),
    );
    if (twin) for (const change of [added, twin]) left.delete(change);
  }
  return [...left];
}

/** Whether the stored hooks differ from two renders in something on which those two agree. */
export function differSteadily(stored: unknown, first: unknown, second: unknown): boolean {
  if (isDeepStrictEqual(first, second)) return !isDeepStrictEqual(stored ?? null, first ?? null);
  if (Array.isArray(first) && Array.isArray(second)) {
    if (!Array.isArray(stored) || stored.length !== first.length) return true;
    return first.some((item, index) => differSteadily(stored[index], item, second[index]));
  }
  if (isMap(first) && isMap(second)) {
    if (!isMap(stored)) return true;
    return Object.keys({ ...stored, ...first }).some((key) =>
      differSteadily(stored[key], first[key], second[key]),
    );
  }
  // A script with one random word in it can still have changed elsewhere.
  const [old = [], one = [], other = []] = [stored, first, second].map((text) =>
    String(text).split(/\s+/),
  );
  return one.length > 1 && one.length === other.length && differSteadily(old, one, other);
}
