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
  // helmfile adds a line break, which a last `|+` block would take for its own.
  const objectsOf = (manifest: string) =>
    parseManifest(`${manifest.trimEnd()}\n`).filter(
      (object) => withHooks || hookEvents(object).length === 0,
    );
  return compareObjects(objectsOf(before), objectsOf(after), namespace);
}

/** The events on which Helm creates an object, such as `pre-upgrade`. Empty for an ordinary one. */
export function hookEvents(object: KubeObject): string[] {
  return (
    textAt(object, 'metadata', 'annotations', 'helm.sh/hook')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? []
  );
}

export function compareObjects(
  before: KubeObject[],
  after: KubeObject[],
  namespace: string,
): ObjectChange[] {
  const [old, next] = [index(before, namespace), index(after, namespace)];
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

function index(manifest: KubeObject[], releaseNamespace: string) {
  const objects = new Map<string, { ref: ObjectRef; object: KubeObject }>();
  for (const object of manifest) {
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

export function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.map(([key, inner]) => [key, withoutNulls(inner)]));
}
