// Caches the installed chart of each release, which is read in the background on first request.
import { Limiter } from '../../util/concurrency';
import type { RecordSummary } from '../model/releases';
import { targetKey, type InstalledChart, type Target } from '../model/types';
import type { ReleaseRecords } from './records';

/**
 * Few records are read at once, to leave room on the connection for what the user is waiting on.
 */
const readsAtOnce = 4;
const retryMilliseconds = 30_000;

interface CachedChart {
  /** The UID of the record. A revision's chart never changes, but a reinstall reuses its number. */
  uid: string;
  chart?: InstalledChart;
  retryAt?: number;
}

/** The chart of each release's newest revision, which only the record's payload has. */
export class InstalledCharts {
  private readonly entries = new Map<string, CachedChart>();
  private readonly limiters = new Map<string, Limiter>();

  constructor(
    private readonly records: ReleaseRecords,
    private readonly onRead: (target: Target) => void,
  ) {}

  get(target: Target, record: RecordSummary): InstalledChart | undefined {
    const known = this.entries.get(targetKey(target));
    if (known?.uid === record.uid && Date.now() < (known.retryAt ?? Infinity)) return known.chart;
    const entry = { uid: record.uid };
    this.entries.set(targetKey(target), entry);
    // Each context has its own limiter, so that a dead cluster holds up no other.
    const limiter = this.limiters.get(target.context) ?? new Limiter(readsAtOnce);
    this.limiters.set(target.context, limiter);
    void limiter.run(() => this.read(target, record.revision, entry));
    return undefined;
  }

  private async read(target: Target, revision: number, entry: CachedChart): Promise<void> {
    try {
      if (this.entries.get(targetKey(target)) !== entry) return;
      const record = await this.records.read(target, revision);
      if (!record) return;
      entry.chart = record.payload ? record.payload.chart : { problem: record.problem };
      this.onRead(target);
    } catch {
      // The row's status already says what is wrong with the connection.
      entry.retryAt = Date.now() + retryMilliseconds;
    }
  }

  forgetFailures(): void {
    for (const [key, { retryAt }] of this.entries) if (retryAt) this.entries.delete(key);
  }

  clear(): void {
    this.entries.clear();
  }
}
