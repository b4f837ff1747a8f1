// Checks that the objects of an uninstalled release are really gone.
import { setTimeout as delay } from 'node:timers/promises';
import type { Clusters } from '../../cluster/clusters';
import { refOf, type KubeObject } from '../../cluster/model/objects';
import type { Target } from '../../cluster/model/types';
import type { InventoryItem } from './inventory';
import { isGoing, type LeftoverCause, type Leftover, type ObjectRole } from './leftover';

interface WaitOptions {
  seconds: number;
  signal: AbortSignal;
  /** Called with every leftover found so far, before each pause. `isGoing` tells the awaited ones. */
  waiting: (found: Leftover[]) => void;
}

interface Remnant extends InventoryItem {
  object?: KubeObject;
  problem?: string;
  forbidden?: boolean;
}

/** Waits for a release's objects to go, and gives those that stay. It never rejects. */
export async function awaitRemoval(
  clusters: Clusters,
  target: Target,
  items: InventoryItem[],
  { seconds, signal, waiting }: WaitOptions,
): Promise<Leftover[]> {
  const deadline = Date.now() + seconds * 1000;
  let remnants = await lookFor(clusters, target, items);
  for (
    let pause = 50;
    Date.now() < deadline && !signal.aborted;
    pause = Math.min(pause * 2, 1000)
  ) {
    const found = classify(remnants);
    const unanswered = remnants.some(({ problem, forbidden }) => problem && !forbidden);
    if (!found.some(isGoing) && !unanswered) break;
    waiting(found);
    await delay(Math.min(pause, deadline - Date.now()), undefined, { signal }).catch(() => {});
    remnants = await lookFor(clusters, target, remnants);
  }
  return classify([...remnants, ...(await offspringOf(clusters, target, remnants))]);
}

/** Looks again at a list from before. What has gone drops out, and what the rest has made joins it. */
export async function recheck(clusters: Clusters, target: Target, leftovers: Leftover[]) {
  const items = leftovers.map(({ ref, cause, role }): InventoryItem => ({
    ref,
    role: role ?? roles[cause] ?? 'declared',
  }));
  const remnants = await lookFor(clusters, target, items);
  return classify([...remnants, ...(await offspringOf(clusters, target, remnants))]);
}

const roles: Partial<Record<LeftoverCause, ObjectRole>> = {
  orphaned: 'owned',
  kept: 'kept',
  hook: 'hook',
  claim: 'claim',
};

/** All objects are asked for at once: the connection queues them, and a dead one then costs a single wait. */
async function lookFor(
  { objects }: Clusters,
  target: Target,
  items: InventoryItem[],
): Promise<Remnant[]> {
  const found = await Promise.all(
    items.map(async ({ ref, role }): Promise<Remnant[]> => {
      const presence = await objects.find(target, ref);
      switch (presence.kind) {
        case 'gone':
          return [];
        case 'present':
          return [{ ref: refOf(presence.object), role, object: presence.object }];
        case 'unchecked':
          return [{ ref, role, problem: presence.reason, forbidden: presence.forbidden }];
      }
    }),
  );
  return found.flat();
}

/** What the remaining objects own by now, such as the Pod of a hook's Job. */
async function offspringOf({ objects }: Clusters, target: Target, remnants: Remnant[]) {
  const owners = remnants.flatMap(({ object }) => object ?? []);
  if (owners.length === 0) return [];
  const known = new Set(remnants.map(({ ref }) => ref.uid));
  const owned = await objects
    .owned(target, owners, { metadataOnly: true })
    .catch(() => ({ objects: [] }));
  return owned.objects
    .filter(({ metadata }) => !known.has(metadata.uid))
    .map((object): Remnant => ({ ref: refOf(object), role: 'owned', object }));
}

function classify(remnants: Remnant[]): Leftover[] {
  const byUid = new Map(remnants.map((remnant) => [remnant.ref.uid, remnant]));
  const causeOf = ({ object, role }: Remnant, depth = 0): LeftoverCause => {
    if (!object) return 'unchecked';
    const { deletionTimestamp, finalizers = [], ownerReferences = [] } = object.metadata;
    if (deletionTimestamp) return finalizers.length > 0 ? 'finalizer' : 'terminating';
    if (role !== 'owned') return role === 'declared' ? 'undeleted' : role;
    if (ownerReferences.length === 0) return 'orphaned';
    // An object stays for its owner's reason. If that is gone, the garbage collector is on its way.
    const owner = ownerReferences.map(({ uid }) => byUid.get(uid)).find((one) => one?.object);
    const inherited = owner && depth < remnants.length ? causeOf(owner, depth + 1) : 'undeleted';
    return inherited === 'finalizer' || inherited === 'terminating' ? 'undeleted' : inherited;
  };
  return remnants.map((remnant) => ({
    ref: remnant.ref,
    cause: causeOf(remnant),
    finalizers: remnant.object?.metadata.finalizers ?? [],
    problem: remnant.problem,
    role: remnant.object ? undefined : remnant.role,
  }));
}
