// Compares two manifests, object by object.
import { isDeepStrictEqual } from 'node:util';
import { parseManifest } from '../cluster/model/manifest';
import { objectKey, type KubeObject, type ObjectRef } from '../cluster/model/objects';
import { isMap, textAt } from '../util/untyped';

export interface ObjectChange {
  kind: 'added' | 'changed' | 'removed';
  ref: ObjectRef;
  before?: KubeObject;
  after?: KubeObject;
}

/**
 * The objects that differ between two manifests of a release in `namespace`. Comments, null
 * fields, quoting, and the order of keys and of objects do not count, nor do hooks unless asked for.
 */
export function compareManifests(
  before: string,
  after: string,
  namespace: string,
  withHooks = false,
): ObjectChange[] {
  const [old, next] = [index(before, namespace, withHooks), index(after, namespace, withHooks)];
  const changes: ObjectChange[] = [];
  for (const [key, { ref, object }] of next) {
    const earlier = old.get(key)?.object;
    if (isDeepStrictEqual(earlier, object)) continue;
    changes.push({ kind: earlier ? 'changed' : 'added', ref, before: earlier, after: object });
  }
  for (const [key, { ref, object }] of old) {
    if (!next.has(key)) changes.push({ kind: 'removed', ref, before: object });
  }
  return changes;
}

/** Counts the changes in words, such as `1 added, 2 changed`. */
export function summarizeChanges(changes: ObjectChange[]): string {
  return (['added', 'changed', 'removed'] as const)
    .map((kind) => ({ kind, count: changes.filter((change) => change.kind === kind).length }))
    .filter(({ count }) => count > 0)
    .map(({ kind, count }) => `${count} ${kind}`)
    .join(', ');
}

function index(manifest: string, releaseNamespace: string, withHooks: boolean) {
  const objects = new Map<string, { ref: ObjectRef; object: KubeObject }>();
  // helmfile adds a line break, which a last `|+` block would take for its own.
  for (const object of parseManifest(`${manifest.trimEnd()}\n`)) {
    if (!withHooks && textAt(object, 'metadata', 'annotations', 'helm.sh/hook')) continue;
    const { apiVersion, kind, metadata } = object;
    const namespace = textAt(metadata, 'namespace') || releaseNamespace;
    const ref = {
      apiVersion,
      kind,
      namespace,
      name: metadata.name || textAt(metadata, 'generateName'),
    };
    // An object that is rendered twice gets a second key, so that neither copy hides the other.
    let key = objectKey(ref);
    while (objects.has(key)) key += '\n';
    objects.set(key, { ref, object: withoutNulls(object) as KubeObject });
  }
  return objects;
}

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutNulls(inner)]));
}
