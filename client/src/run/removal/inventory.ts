// Records a release's objects before its uninstall, so that their removal can be checked.
import { distinctBy } from '../../../../common/src/collections';
import type { Clusters } from '../../cluster/clusters';
import { outlineOf } from '../../cluster/model/manifest';
import { objectKey, refOf, type KubeObject, type ObjectRef } from '../../cluster/model/objects';
import type { RecordSummary, ReleasePayload } from '../../cluster/model/releases';
import type { Target } from '../../cluster/model/types';
import { isKept } from '../../plan/guards/hazards';
import { listAt, messageOf, textAt } from '../../util/untyped';
import type { ObjectRole } from './leftover';

/** What a release has in the cluster before its uninstall. */
export interface Inventory {
  items: InventoryItem[];
  /** What could not be recorded, and so cannot be checked afterwards. */
  unchecked: string[];
}

export interface InventoryItem {
  /** With a UID, unless the object could not be read or is made only by the uninstall. */
  ref: ObjectRef;
  role: ObjectRole;
}

/**
 * The objects that a Deployment owns bear no mark of Helm, so they can be found only while their
 * owner exists. This never rejects: what could not be read is listed as unchecked. A caller that
 * has just read the `newest` record saves a request by passing it.
 */
export async function takeInventory(
  clusters: Clusters,
  target: Target,
  newest?: RecordSummary,
): Promise<Inventory> {
  try {
    const payloads = await payloadsOf(clusters, target, newest?.revision);
    const { items, live } = await declaredItems(clusters, target, payloads);
    const [owned, claims] = await Promise.all([
      clusters.objects.owned(target, live, { metadataOnly: true }),
      claimsOf(clusters, target, live),
    ]);
    const all = [...items, ...owned.objects.map((one) => itemOf(one, 'owned')), ...claims.items];

    return {
      items: distinctBy(all, ({ ref }) => objectKey(ref)),
      unchecked: [...owned.unchecked, ...claims.unchecked],
    };
  } catch (error) {
    return { items: [], unchecked: [messageOf(error)] };
  }
}

/** Helm deletes by the newest manifest, which misses what a failed upgrade was about to remove. */
async function payloadsOf(
  { records }: Clusters,
  target: Target,
  revision?: number,
): Promise<ReleasePayload[]> {
  const newest = await records.read(target, revision);
  if (!newest) return [];
  if (!newest.payload) throw new Error(newest.problem);
  if (newest.status === 'deployed') return [newest.payload];
  const good = (await records.revisions(target)).findLast(({ status }) => status === 'deployed');
  const earlier = good && (await records.read(target, good.revision))?.payload;
  return earlier ? [newest.payload, earlier] : [newest.payload];
}

async function declaredItems({ objects }: Clusters, target: Target, payloads: ReleasePayload[]) {
  const parse = (manifests: string[]) =>
    objects.ofManifest(target, outlineOf(manifests.join('\n---\n')));
  const [declared, hooks] = await Promise.all([
    parse(payloads.map(({ manifest }) => manifest)),
    parse(payloads.flatMap((payload) => payload.hooks.map(({ manifest }) => manifest))),
  ]);
  const live: KubeObject[] = [];
  const found = await Promise.all(
    declared.map(async ({ ref, declared }): Promise<InventoryItem[]> => {
      const role = isKept(declared) ? 'kept' : 'declared';
      const presence = await objects.find(target, ref);
      if (presence.kind === 'unchecked') return [{ ref, role }];
      if (presence.kind === 'gone' || otherOwnerOf(presence.object, target)) return [];
      live.push(presence.object);
      return [itemOf(presence.object, role)];
    }),
  );
  // The uninstall's own hooks make their objects anew, so these go by name.
  return {
    live,
    items: [...found.flat(), ...hooks.map(({ ref }): InventoryItem => ({ ref, role: 'hook' }))],
  };
}

/** The other release that Helm's annotations give this object to, as `namespace/name`. */
export function otherOwnerOf(
  { metadata: { annotations = {} } }: KubeObject,
  target: Target,
): string | undefined {
  const name = annotations['meta.helm.sh/release-name'] ?? target.name;
  const namespace = annotations['meta.helm.sh/release-namespace'] ?? target.namespace;
  return name === target.name && namespace === target.namespace
    ? undefined
    : `${namespace}/${name}`;
}

/** A StatefulSet names its claims TEMPLATE-NAME-ORDINAL, and by default does not own them. */
async function claimsOf({ objects }: Clusters, target: Target, live: KubeObject[]) {
  const kind = 'PersistentVolumeClaim';
  const items: InventoryItem[] = [];
  for (const set of live.filter((object) => object.kind === 'StatefulSet')) {
    const { name, namespace } = set.metadata;
    const templates = listAt(set, 'spec', 'volumeClaimTemplates');
    const stems = templates.map((template) => `${textAt(template, 'metadata', 'name')}-${name}`);
    if (stems.length === 0) continue;
    const claims = await objects
      .list(target, { apiVersion: 'v1', kind, namespace })
      .catch(messageOf);
    if (typeof claims === 'string') return { items, unchecked: [`${kind}: ${claims}`] };
    const own = claims.filter(({ metadata }) => stems.includes(metadata.name.replace(/-\d+$/, '')));
    items.push(...own.map((claim) => itemOf(claim, 'claim')));
  }
  return { items, unchecked: [] };
}

function itemOf(object: KubeObject, role: InventoryItem['role']): InventoryItem {
  return { ref: refOf(object), role };
}
