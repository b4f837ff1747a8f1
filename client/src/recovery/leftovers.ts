// Remembers the objects that destroyed releases left behind, and removes them on request.
import { cached } from '../../../common/src/collections';
import type { Deployment } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import { objectKey, type ObjectRef } from '../cluster/model/objects';
import type { RecordSummary } from '../cluster/model/releases';
import { targetKey, type Target } from '../cluster/model/types';
import type { Origin, Remains } from '../plan/model/host';
import { Needs } from '../plan/model/needs';
import { changesOf, type Subject } from '../plan/model/plan';
import type { UnseenResult } from '../run/keeper/messages';
import { otherOwnerOf } from '../run/removal/inventory';
import { isGoing, staying, type Leftover } from '../run/removal/leftover';
import { recheck } from '../run/removal/verify';
import type { Run } from '../run/run';
import { Limiter } from '../util/concurrency';
import { Emitter } from '../util/events';

export interface LeftBehind {
  target: Target;
  leftovers: Leftover[];
  /** Objects that were still going when the user dismissed them. Plans go on warning of them. */
  dismissed: ObjectRef[];
  /** The `objectKey`s in the run's last report. One that has left the list since does not come back. */
  reported: string[];
  /** The UID of the record that was uninstalled, which tells this uninstall from a later one. */
  record?: string;
  origin?: Origin;
}

/** An emptied list is kept, since the next window may hear its run's report again. */
const emptyListsKept = 200;

/** Where the lists outlast the window. They hold names and UIDs, and nothing of an object's content. */
interface LeftoverStorage {
  get(): LeftBehind[];
  set(value: LeftBehind[]): Promise<void>;
}

/** What destroyed releases left behind, and the two ways to be rid of it. */
export class Leftovers {
  private readonly lists: Map<string, LeftBehind>;
  /** The releases whose run is still waiting for their objects to go. */
  private readonly awaited = new Set<string>();
  /** What each run last said of each release, so that nothing is taken in twice. */
  private readonly heard = new WeakMap<Run, Map<string, string>>();
  private readonly finished = new WeakSet<Run>();
  private readonly refreshes = new Map<string, Limiter>();
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;

  constructor(
    private readonly clusters: () => Clusters,
    private readonly storage: LeftoverStorage,
  ) {
    this.lists = new Map(storage.get().map((list) => [targetKey(list.target), list]));
  }

  /** While a run waits for a release's objects, those that may yet go are stored but not given. */
  of(target: Target): Leftover[] {
    const leftovers = this.lists.get(targetKey(target))?.leftovers ?? [];
    return this.awaited.has(targetKey(target)) ? staying(leftovers) : leftovers;
  }

  /** The releases that have leftovers. */
  targets(): Target[] {
    const all = [...this.lists.values()].map(({ target }) => target);
    return all.filter((target) => this.of(target).length > 0);
  }

  /** Whether the release's list comes from the uninstall that this subject was planned for. */
  isFrom({ id, seen }: Subject): boolean {
    const list = this.lists.get(id);
    return list !== undefined && list.record === seen.record?.uid;
  }

  /** Whether this record is of a later install, which has taken the release's objects back. */
  isTakenBack(target: Target, { uid, status }: RecordSummary): boolean {
    return status !== 'uninstalled' && uid !== this.lists.get(targetKey(target))?.record;
  }

  originOf(target: Target): Origin | undefined {
    return this.lists.get(targetKey(target))?.origin;
  }

  remains(): Remains[] {
    return [...this.lists.values()].map(({ target, leftovers, dismissed, origin }) => ({
      target,
      objects: [...leftovers.map(({ ref }) => ref), ...dismissed],
      origin,
    }));
  }

  /** Takes in what a run has found so far. It may be called at any time, and any number of times. */
  record(run: Run): void {
    if (this.finished.has(run)) return;
    if (run.isOver) this.finished.add(run);
    const heard = cached(this.heard, run, () => new Map<string, string>());
    const lastChanges = new Map(changesOf(run.plan).map((one) => [one.subject.id, one]));
    for (const [id, { subject, goal }] of lastChanges) {
      const { phase, leftovers } = run.progressOf(subject);
      // A remedy that uninstalls and then syncs is also `done` in between, with its leftovers.
      const installed = goal === 'deployed' && phase === 'done' && (!leftovers || run.isOver);
      if (!leftovers && !installed && !heard.has(id)) continue;
      const waiting = phase === 'running' && !run.isOver;
      const report = JSON.stringify([installed, waiting, leftovers]);
      if (report === heard.get(id)) continue;
      heard.set(id, report);

      const shown = JSON.stringify(this.of(subject.target));
      if (waiting) this.awaited.add(id);
      else this.awaited.delete(id);
      // A release that is installed again takes its kept objects back, so its list goes.
      if (installed) this.store({ ...emptyList, target: subject.target });
      else if (leftovers) this.merge(run.plan.deployment, subject, leftovers);
      if (shown !== JSON.stringify(this.of(subject.target))) this.changed.fire();
    }
  }

  /** Takes in what a run found while no window was open. `deployment` is what the files give now. */
  recordUnseen({ leftovers }: UnseenResult, deployment: Deployment): void {
    for (const { subject, releaseKey, leftovers: found } of leftovers) {
      const release = deployment.releases.find(({ key }) => key === releaseKey);
      this.merge(deployment, { ...subject, release }, found);
    }
    this.changed.fire();
  }

  /** Leaves the objects in the cluster. */
  dismiss(target: Target): void {
    const list = this.lists.get(targetKey(target));
    if (!list) return;
    const shown = this.of(target);
    this.store({
      ...list,
      leftovers: list.leftovers.filter((one) => !shown.includes(one)),
      dismissed: [...list.dismissed, ...shown.filter(isGoing).map(({ ref }) => ref)],
    });
    this.changed.fire();
  }

  /** Asks the cluster now. A release's refreshes take turns, so that an older answer never wins. */
  refresh(target: Target): Promise<void> {
    const key = targetKey(target);
    return cached(this.refreshes, key, () => new Limiter(1)).run(async () => {
      for (let list = this.lists.get(key); list; list = this.lists.get(key)) {
        const leftovers = await recheck(this.clusters(), target, list.leftovers);
        if (this.lists.get(key) !== list) continue;
        if (this.store({ ...list, leftovers })) this.changed.fire();
        return;
      }
    });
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

  /** The run says how its own objects stand. What has left the list, or joined it, since stays so. */
  private merge(deployment: Deployment, subject: Subject, found: Leftover[]): void {
    const { id, target, seen } = subject;
    const earlier = this.isFrom(subject) ? this.lists.get(id) : undefined;
    // Destroying a release that is not installed says nothing of what it left before.
    if (!earlier && found.length === 0 && !seen.record) return;
    const list = earlier ?? { ...emptyList, target, record: seen.record?.uid };
    const keyOf = ({ ref }: Leftover) => objectKey(ref);
    const listed = new Set(list.leftovers.map(keyOf));
    const before = new Set(list.reported);
    const now = new Set(found.map(keyOf));
    this.store({
      ...list,
      leftovers: [
        ...found.filter((one) => listed.has(keyOf(one)) || !before.has(keyOf(one))),
        ...list.leftovers.filter((one) => !before.has(keyOf(one)) && !now.has(keyOf(one))),
      ],
      reported: [...now],
      origin: list.origin ?? (found.length > 0 ? this.originIn(deployment, subject) : undefined),
    });
  }

  private originIn(deployment: Deployment, { release }: Subject): Origin {
    const needed = [...new Needs(deployment).of(release ? [release] : [])];
    const needs = needed.flatMap((one) => this.clusters().resolve(one).target ?? []);
    return { entry: deployment.entry, environment: deployment.environment, needs };
  }

  /** Says whether that changed anything. */
  private store(list: LeftBehind): boolean {
    const key = targetKey(list.target);
    const { leftovers, dismissed, reported } = list;
    const next = leftovers.length + dismissed.length + reported.length > 0 ? list : undefined;
    if (JSON.stringify(next) === JSON.stringify(this.lists.get(key))) return false;
    if (next) this.lists.set(key, next);
    else this.lists.delete(key);
    const emptied = [...this.lists].filter(([, one]) => one.leftovers.length === 0);
    for (const [oldest] of emptied.slice(0, -emptyListsKept)) this.lists.delete(oldest);
    void this.storage.set([...this.lists.values()]);
    return true;
  }
}

const emptyList: Omit<LeftBehind, 'target'> = { leftovers: [], dismissed: [], reported: [] };
