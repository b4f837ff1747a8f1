// Keeps the health of many releases current, with watches that they share.
import { cached, groupBy } from '../../../../common/src/collections';
import { Batch } from '../../util/batch';
import { Limiter } from '../../util/concurrency';
import { messageOf } from '../../util/untyped';
import { hasCode } from '../model/errors';
import { removesItself, type PlacedObject } from '../model/objects';
import type { RecordSummary } from '../model/releases';
import { targetKey, type Target } from '../model/types';
import type { ReleaseRecords } from '../releases/records';
import type { Health } from './health/status';
import { LiveObjects, overallHealth, type LiveObject } from './live-objects';
import type { ClusterObjects } from './objects';

export interface ReleaseVerdict {
  /** Undefined if none of its objects reports any. */
  health: Health | undefined;
  /** Set until its record and its objects have been read. */
  loading: boolean;
  missing: boolean;
}

interface Followed {
  target: Target;
  record: RecordSummary;
  objects?: PlacedObject[];
  problem?: string;
  /** Its record could not be read, and will be tried again. */
  isDue?: boolean;
}

/** Few records are read at once, to leave room on the connection for what the user is waiting on. */
const readsAtOnce = 4;
const retryMilliseconds = 30_000;
const stillLoading: ReleaseVerdict = { health: undefined, loading: true, missing: false };

export class ReleaseHealth {
  private followed = new Map<string, Followed>();
  private verdicts = new Map<string, ReleaseVerdict>();
  private readonly clusters = new Map<string, { live: LiveObjects; members: Followed[] }>();
  private readonly limiters = new Map<string, Limiter>();
  private retry?: NodeJS.Timeout;
  private readonly batch = new Batch(50, () => this.rewatch(), 250);

  constructor(
    private readonly layer: { records: ReleaseRecords; objects: ClusterObjects },
    private readonly onChange: () => void,
  ) {}

  /** Undefined for a release that is not followed. */
  of(target: Target): ReleaseVerdict | undefined {
    const key = targetKey(target);
    return this.followed.has(key) ? (this.verdicts.get(key) ?? stillLoading) : undefined;
  }

  /** Replaces the set of releases. A record is read only when it is new. */
  follow(releases: { target: Target; record: RecordSummary }[]): void {
    const earlier = this.followed;
    this.followed = new Map();
    for (const { target, record } of releases) {
      const key = targetKey(target);
      const known = this.followed.get(key) ?? earlier.get(key);
      const holds = known?.record.uid === record.uid;
      const entry = holds ? known : { target, record };
      this.followed.set(key, entry);
      if (holds) continue;
      this.verdicts.delete(key);
      this.startReading(entry);
    }
    if ([...earlier.keys()].some((key) => !this.followed.has(key))) this.batch.request();
  }

  dispose(): void {
    this.followed.clear();
    this.batch.dispose();
    clearTimeout(this.retry);
    for (const { live } of this.clusters.values()) live.dispose();
    this.clusters.clear();
  }

  private async read(entry: Followed): Promise<void> {
    const { target, record } = entry;
    const isWanted = () => this.followed.get(targetKey(target)) === entry;
    if (!isWanted()) return;
    try {
      const outline = await this.layer.records.outline(target, record);
      entry.objects = await this.layer.objects.ofManifest(target, outline);
      entry.problem = undefined;
    } catch (error) {
      entry.problem = messageOf(error);
      // These last until the release has a new record, or the user connects again.
      if (!hasCode(error, 'forbidden', 'damaged')) this.retryLater(entry);
    }
    if (isWanted()) this.batch.request();
  }

  private retryLater(entry: Followed): void {
    entry.isDue = true;
    this.retry ??= setTimeout(() => {
      this.retry = undefined;
      for (const due of this.followed.values()) if (due.isDue) this.startReading(due);
    }, retryMilliseconds).unref();
  }

  private startReading(entry: Followed): void {
    const { context } = entry.target;
    entry.isDue = false;
    // Each context has its own limiter, so that a dead cluster holds up no other.
    void cached(this.limiters, context, () => new Limiter(readsAtOnce)).run(() => this.read(entry));
  }

  private rewatch(): void {
    const wanted = groupBy(
      this.followed.values(),
      ({ target }) => `${target.context}\n${target.server}`,
    );
    for (const [key, { live }] of this.clusters) {
      if (wanted.has(key)) continue;
      live.dispose();
      this.clusters.delete(key);
    }
    for (const [key, all] of wanted) {
      if (!all[0]) continue;
      const live =
        this.clusters.get(key)?.live ??
        new LiveObjects(this.layer.objects, all[0].target, () => this.judge(), true);
      const members = all.filter(({ objects, problem }) => objects ?? problem);
      this.clusters.set(key, { live, members });
      live.follow(members.flatMap(({ objects = [] }) => objects.map(({ ref }) => ref)));
    }
    this.judge();
  }

  private judge(): void {
    const verdicts = new Map<string, ReleaseVerdict>();
    for (const { live, members } of this.clusters.values()) {
      let start = 0;
      for (const member of members) {
        const { target, objects = [], problem } = member;
        const current = live.current.slice(start, (start += objects.length));
        if (this.followed.get(targetKey(target)) !== member) continue;
        const unread = { state: 'unknown', summary: 'health unknown', detail: problem } as const;
        verdicts.set(
          targetKey(target),
          problem
            ? { health: unread, loading: false, missing: false }
            : verdictOn(current, objects),
        );
      }
    }
    const isSame = JSON.stringify([...verdicts]) === JSON.stringify([...this.verdicts]);
    this.verdicts = verdicts;
    if (!isSame) this.onChange();
  }
}

/** `declared` are the same objects in the same order, as the manifest has them. */
export function verdictOn(objects: LiveObject[], declared: PlacedObject[]): ReleaseVerdict {
  const counted = objects.filter(({ health }, index) => {
    const own = declared[index]?.declared;
    return health.state !== 'missing' || !own || !removesItself(own);
  });
  const health = overallHealth(counted);
  const loading = objects.some((object) => object.loading);
  return {
    health: loading && health?.state === 'unknown' ? undefined : health,
    loading,
    missing: counted.some((object) => object.health.state === 'missing'),
  };
}
