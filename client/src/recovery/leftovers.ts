// Remembers the objects that destroyed releases left behind, and removes them on request.
import type { Clusters } from '../cluster/clusters';
import { targetKey, type Target } from '../cluster/model/types';
import { changesOf } from '../plan/model/plan';
import { otherOwnerOf } from '../run/removal/inventory';
import type { Leftover } from '../run/removal/leftover';
import { recheck } from '../run/removal/verify';
import type { Run } from '../run/run';
import { Emitter } from '../util/events';

export interface LeftBehind {
  target: Target;
  leftovers: Leftover[];
}

/** Where the lists outlast the window. They hold names and UIDs, and nothing of an object's content. */
interface LeftoverStorage {
  get(): LeftBehind[];
  set(value: LeftBehind[]): Promise<void>;
}

/** What destroyed releases left behind, and the two ways to be rid of it. */
export class Leftovers {
  private readonly lists: Map<string, LeftBehind>;
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;

  constructor(
    private readonly clusters: () => Clusters,
    private readonly storage: LeftoverStorage,
  ) {
    this.lists = new Map(storage.get().map((list) => [targetKey(list.target), list]));
  }

  of(target: Target): Leftover[] {
    return this.lists.get(targetKey(target))?.leftovers ?? [];
  }

  /** A release that is installed again takes its kept objects back, so its list goes. */
  record(run: Run): void {
    for (const { subject, goal } of changesOf(run.plan)) {
      const { phase, leftovers } = run.progressOf(subject);
      if (leftovers) this.replace(subject.target, leftovers);
      else if (goal === 'deployed' && phase === 'done') this.replace(subject.target, []);
    }
  }

  /** Leaves the objects in the cluster. */
  dismiss(target: Target): void {
    this.replace(target, []);
  }

  async refresh(target: Target): Promise<void> {
    const known = this.of(target);
    const now = await recheck(this.clusters(), target, known);
    if (this.of(target) === known) this.replace(target, now);
  }

  async delete(target: Target, leftover: Leftover): Promise<void> {
    await this.clusters().objects.delete(target, await this.claim(target, leftover));
    await this.refresh(target);
  }

  async removeFinalizers(target: Target, leftover: Leftover): Promise<void> {
    const patch = { metadata: { finalizers: null } };
    await this.clusters().objects.patch(target, await this.claim(target, leftover), patch);
    await this.refresh(target);
  }

  /**
   * Gives the object's reference, or throws if the object is no longer ours to remove. Its UID spares
   * a newer object of the same name, but a release that adopts a kept object leaves the UID as it was.
   */
  private async claim(target: Target, { ref }: Leftover) {
    const { uid } = ref;
    if (!uid) throw new Error(`${ref.kind} ${ref.name} could not be read, so it is not touched.`);
    const newest = (await this.clusters().records.revisions(target)).at(-1);
    if (newest && newest.status !== 'uninstalled') {
      throw new Error(`${target.name} has been installed again, and may be using ${ref.name}.`);
    }
    const presence = await this.clusters().objects.find(target, ref);
    if (presence.kind === 'unchecked')
      throw new Error(
        `${ref.kind} ${ref.name} could not be read, so it is not touched. ${presence.reason}`,
      );
    const owner = presence.kind === 'present' && otherOwnerOf(presence.object, target);
    if (owner) throw new Error(`${ref.kind} ${ref.name} now belongs to the release ${owner}.`);
    return { ...ref, uid };
  }

  private replace(target: Target, leftovers: Leftover[]): void {
    if (JSON.stringify(leftovers) === JSON.stringify(this.of(target))) return;
    if (leftovers.length > 0) this.lists.set(targetKey(target), { target, leftovers });
    else this.lists.delete(targetKey(target));
    void this.storage.set([...this.lists.values()]);
    this.changed.fire();
  }
}
