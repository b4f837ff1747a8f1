// Finds what a set of objects owns, by following owner references among the built-in kinds.
import { groupBy } from '../../../../common/src/collections';
import { messageOf } from '../../util/untyped';
import type { KindRef, KubeObject, ObjectQuery, ObjectRef } from '../model/objects';

const ownedKinds = [
  ['apps/v1', 'Deployment'],
  ['apps/v1', 'StatefulSet'],
  ['apps/v1', 'DaemonSet'],
  ['apps/v1', 'ReplicaSet'],
  ['batch/v1', 'CronJob'],
  ['batch/v1', 'Job'],
  ['v1', 'Pod'],
  ['v1', 'Service'],
  ['v1', 'PersistentVolumeClaim'],
  ['v1', 'ConfigMap'],
] as const;

/** Built-in kinds whose controllers make none of the kinds above. */
const ownsNothing =
  /^(v1\/(?!ReplicationController$)|(rbac\.authorization|networking)\.k8s\.io\/|(policy|autoscaling)\/)/;

function mayOwn({ apiVersion, kind }: KindRef): boolean {
  return !ownsNothing.test(`${apiVersion}/${kind}`);
}

/** The kinds that this object's controller may go on making. */
export function remadeKindsOf(ref: ObjectRef): KindRef[] {
  if (!ref.namespace || !mayOwn(ref)) return [];
  return ownedKinds
    .filter(([, kind]) => ['ReplicaSet', 'Job', 'Pod'].includes(kind))
    .map(([apiVersion, kind]) => ({ apiVersion, kind }));
}

/** `kinds` narrows the search, and must include every kind on the way. */
export async function findOwned(
  owners: KubeObject[],
  list: (query: ObjectQuery) => Promise<KubeObject[]>,
  kinds?: readonly string[],
): Promise<{ objects: KubeObject[]; unchecked: string[] }> {
  const possibleOwners = owners.filter(mayOwn);
  const namespaces = new Set(possibleOwners.flatMap(({ metadata }) => metadata.namespace ?? []));
  const unchecked: string[] = [];
  const lists = [...namespaces].flatMap((namespace) =>
    ownedKinds
      .filter(([, kind]) => kinds?.includes(kind) ?? true)
      .map(([apiVersion, kind]) =>
        list({ apiVersion, kind, namespace, metadataOnly: kind === 'ConfigMap' }).catch(
          (error: unknown) => {
            unchecked.push(`${kind} in ${namespace}: ${messageOf(error)}`);
            return [];
          },
        ),
      ),
  );
  return { objects: descendants(owners, (await Promise.all(lists)).flat()), unchecked };
}

/** The candidates that the owners own, directly or through other candidates. */
function descendants(owners: KubeObject[], candidates: KubeObject[]): KubeObject[] {
  const links = candidates.flatMap((child) =>
    (child.metadata.ownerReferences ?? []).map(({ uid }) => ({ uid, child })),
  );
  const children = groupBy(links, ({ uid }): string | undefined => uid);
  const found = new Map(owners.map((owner) => [owner.metadata.uid, owner]));
  const given = found.size;
  // A map's iterator also visits what is added on the way.
  for (const uid of found.keys()) {
    for (const { child } of children.get(uid) ?? []) found.set(child.metadata.uid, child);
  }
  return [...found.values()].slice(given);
}
