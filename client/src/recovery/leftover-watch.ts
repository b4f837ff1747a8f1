// Keeps the lists of leftovers that are on display in step with the cluster.
import { cached } from '../../../common/src/collections';
import type { Clusters } from '../cluster/clusters';
import type { KubeObject, ObjectQuery } from '../cluster/model/objects';
import { targetKey, type ObjectView, type Target } from '../cluster/model/types';
import { remadeKindsOf } from '../cluster/objects/owned';
import type { Leftover } from '../run/removal/leftover';
import { Batch } from '../util/batch';
import type { Subscription } from '../util/events';
import type { Leftovers } from './leftovers';

/** Where a watch does not work, as without the right to it, a list is checked this often instead. */
const pollMilliseconds = 5000;

/**
 * Watches the kinds that leftovers have, and those that they can make anew. A watch only says when
 * to look again: `Leftovers.refresh` decides what is on a list.
 */
export class LeftoverWatch implements Subscription {
  private targets: Target[] = [];
  private readonly watches = new Map<string, { subscription: Subscription; view?: ObjectView }>();
  /** By release, what the watches showed of its objects at its last refresh. */
  private seen = new Map<string, string>();
  private readonly refreshing = new Set<string>();
  private readonly batch = new Batch(100, () => this.update(false));
  private readonly poll = new Batch(pollMilliseconds, () => this.update(true));
  private readonly subscription: Subscription;

  constructor(
    private readonly clusters: () => Clusters,
    private readonly leftovers: Leftovers,
  ) {
    this.subscription = leftovers.onDidChange(this.batch.request);
  }

  /** Follows the lists of these releases and no others. With none, the cluster is left alone. */
  follow(targets: Target[]): void {
    if (targets.map(targetKey).join() === this.targets.map(targetKey).join()) return;
    this.targets = targets;
    this.update(false);
  }

  dispose(): void {
    this.subscription.dispose();
    this.follow([]);
    this.batch.dispose();
    this.poll.dispose();
  }

  private update(polling: boolean): void {
    const unused = new Set(this.watches.keys());
    const earlier = this.seen;
    this.seen = new Map();
    for (const target of this.targets) {
      const list = this.leftovers.of(target);
      const views = queriesFor(list).map((query) => {
        const key = JSON.stringify([target.context, target.server, query]);
        unused.delete(key);
        return this.watch(key, target, query);
      });
      const blind =
        views.some((view) => view?.problem) || list.some(({ cause }) => cause === 'unchecked');
      if (blind) this.poll.request();

      const key = targetKey(target);
      const before = earlier.get(key);
      const now = stateOf(list, views);
      const busy = this.refreshing.has(key);
      this.seen.set(key, busy ? (before ?? '') : now);
      if (!busy && (now !== before || (blind && polling))) void this.refresh(target);
    }
    for (const key of unused) {
      this.watches.get(key)?.subscription.dispose();
      this.watches.delete(key);
    }
  }

  private async refresh(target: Target): Promise<void> {
    this.refreshing.add(targetKey(target));
    await this.leftovers.refresh(target);
    this.refreshing.delete(targetKey(target));
    // What the watches have said meanwhile may be newer than that answer.
    this.batch.request();
  }

  private watch(key: string, target: Target, query: ObjectQuery): ObjectView | undefined {
    return cached(this.watches, key, () => {
      const subscription = this.clusters().objects.watch(target, query, (view) => {
        this.watches.set(key, { subscription, view });
        this.batch.request();
      });
      return { subscription };
    }).view;
  }
}

function queriesFor(list: Leftover[]): ObjectQuery[] {
  const queries = new Map<string, ObjectQuery>();
  for (const { ref } of list) {
    for (const { apiVersion, kind } of [ref, ...remadeKindsOf(ref)]) {
      const query = { apiVersion, kind, namespace: ref.namespace, metadataOnly: true };
      queries.set(JSON.stringify(query), query);
    }
  }
  return [...queries.values()];
}

/** Text that changes whenever the list may have to, and not when other objects of a kind do. */
function stateOf(list: Leftover[], views: (ObjectView | undefined)[]): string {
  const uids = new Set(list.map(({ ref }) => ref.uid));
  const concerns = ({ metadata: { uid, ownerReferences = [] } }: KubeObject) =>
    uids.has(uid) || ownerReferences.some((owner) => uids.has(owner.uid));
  const objects = views.map((view) =>
    view?.objects
      ?.filter(concerns)
      .map(({ metadata: one }) => [
        one.uid,
        one.deletionTimestamp,
        one.finalizers,
        one.ownerReferences,
      ]),
  );
  return JSON.stringify([
    list.map(({ ref, cause, finalizers }) => [ref.uid, cause, finalizers]),
    objects,
  ]);
}
