// Tells who last wrote a field, from the `managedFields` of a live object.
import type { KubeObject } from '../../cluster/model/objects';
import { fieldAt, isMap, listAt, parseJson, textAt } from '../../util/untyped';
import type { Step } from './fields';

export interface Manager {
  /** The name that a program gives itself, such as `kubectl-edit`. It is no user's name. */
  name: string;
  /** Its last write to any field of the object. Empty if the server did not record one. */
  time: string;
}

/** Newest first. Empty for a field that is gone, and after some writes, such as a scaling to zero. */
export function managersOf(live: KubeObject, path: Step[]): Manager[] {
  const claims = listAt(live.metadata, 'managedFields').map((entry) => ({
    name: textAt(entry, 'manager'),
    time: textAt(entry, 'time'),
    depth: depthOfClaim(fieldAt(entry, 'fieldsV1'), path),
  }));
  const deepest = Math.max(1, ...claims.map(({ depth }) => depth));
  return claims
    .filter(({ depth }) => depth === deepest)
    .map(({ name, time }) => ({ name, time }))
    .sort((a, b) => b.time.localeCompare(a.time));
}

/** How many steps lead to the field, or to the list or map that is owned whole around it. Else 0. */
function depthOfClaim(fields: unknown, path: Step[]): number {
  let node = fields;
  for (const [depth, step] of path.entries()) {
    if (!isMap(node)) return 0;
    if (Object.keys(node).length === 0) return depth;
    const key =
      typeof step === 'string'
        ? `f:${step}`
        : Object.keys(node).find((candidate) => namesItem(candidate, step.item));
    node = key && node[key];
  }
  return node ? path.length : 0;
}

function namesItem(key: string, item: unknown): boolean {
  const fields = key.startsWith('k:') && parseJson(key.slice(2));
  return (
    isMap(fields) && Object.entries(fields).every(([name, value]) => fieldAt(item, name) === value)
  );
}
