// The client's copy of what the server has loaded, and questions that several views ask of it.
import type { Deployment, EntrySummary } from '../../../common/src/protocol';
import { Batch } from '../util/batch';
import { Emitter } from '../util/events';
import { messageOf } from '../util/untyped';
import type { LanguageServer } from './language-server';

export interface LoadedEntry {
  summary: EntrySummary;
  /** The newest load, in the picked environment. Its `failures` say why helmfile would refuse. */
  latest: Deployment;
  /** What the tree shows: `latest`, or while that is broken the last good one. Never plan on it. */
  shown: Deployment;
}

/** A reload waits this long, so that typing does not fetch every release on every key. */
const reloadDelay = 120;

/** Holds each entry file's deployment. While a file is broken, it also keeps the last good one. */
export class DeploymentStore {
  entries: readonly LoadedEntry[] = [];
  /** Why `entries` could not be brought up to date. */
  problem: string | undefined;
  loaded = false;

  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private readonly batch = new Batch(reloadDelay, () => void this.reload());
  private outdated: Set<string> | 'all' = 'all';
  private queue = Promise.resolve();
  private waiting = false;

  constructor(private readonly server: Pick<LanguageServer, 'request'>) {}

  /** Resolves once `entries` has been loaded for the first time. */
  async ready(): Promise<void> {
    if (!this.loaded || this.problem !== undefined) await this.reload();
  }

  /** Asks the server now, by default for the picked environment. Plans start from this. */
  load(entry: string, environment?: string): Promise<Deployment> {
    return this.server.request('helmfile/deployment', { entry, environment });
  }

  /** As `load`, with all that the server knows of secrets. It is slower, and must not be kept. */
  withSecrets({ entry, environment }: Deployment): Promise<Deployment> {
    return this.server.request('helmfile/deployment', { entry, environment, withSecrets: true });
  }

  /** Asks the server which of a deployment's releases these selectors match. */
  select({ entry, environment }: Deployment, selectors: string[]) {
    return this.server.request('helmfile/select', { entry, environment, selectors });
  }

  /** Marks these entry files, or by default all, as out of date, and reloads them soon. */
  invalidate(entries?: string[]): void {
    this.outdated =
      entries && this.outdated !== 'all' ? new Set([...this.outdated, ...entries]) : 'all';
    this.batch.request();
  }

  /** Reloads run one at a time, so that an older answer never replaces a newer one. */
  reload(): Promise<void> {
    if (!this.waiting) {
      this.waiting = true;
      this.queue = this.queue.then(() => this.fetch());
    }
    return this.queue;
  }

  dispose(): void {
    this.batch.dispose();
  }

  private async fetch(): Promise<void> {
    const outdated = this.outdated;
    this.outdated = new Set();
    this.waiting = false;
    try {
      const summaries = await this.server.request('helmfile/entries', null);
      const earlier = new Map(this.entries.map((entry) => [entry.summary.file, entry]));
      this.entries = await Promise.all(
        summaries.map(async (summary) => {
          const before = earlier.get(summary.file);
          const current = outdated !== 'all' && !outdated.has(summary.file);
          if (current && before?.latest.environment === summary.environment) {
            return { ...before, summary };
          }
          return withLastGood(summary, await this.loadOrFail(summary), before?.shown);
        }),
      );
      this.problem = undefined;
    } catch (error) {
      this.outdated = 'all';
      this.problem = messageOf(error);
    }
    this.loaded = true;
    this.changed.fire();
  }

  /** One entry that the server cannot answer for must not take the others with it. */
  private async loadOrFail({ file, cwd, environment }: EntrySummary): Promise<Deployment> {
    try {
      return await this.load(file, environment);
    } catch (error) {
      const failures = [{ message: messageOf(error) }];
      const nothing = { states: [], releases: [], gaps: [], inputs: [], requires: [] };
      return { entry: file, cwd, environment, options: {}, fingerprint: '', failures, ...nothing };
    }
  }
}

function withLastGood(summary: EntrySummary, latest: Deployment, before?: Deployment): LoadedEntry {
  const keep =
    latest.failures.length > 0 &&
    before?.failures.length === 0 &&
    before.environment === latest.environment;
  return { summary, latest, shown: keep ? before : latest };
}

export function hasUnknowns({ gaps, releases }: Deployment): boolean {
  return gaps.length > 0 || releases.some((release) => release.unknown.length > 0);
}

/** Whether our own load has failed, and so may have missed some of the entry's environments. */
export function mayLackEnvironments({ failures, resolved }: Deployment): boolean {
  return (resolved?.overruled ?? failures).length > 0;
}

/** Whether a run would read the file, by itself or as part of a chart's folder. */
export function readsFile({ entry, inputs }: Deployment, file: string): boolean {
  const path = comparable(file);
  return [entry, ...inputs]
    .map(comparable)
    .some((input) => path === input || path.startsWith(`${input}/`));
}

export function isSameFile(one: string, other: string): boolean {
  return comparable(one) === comparable(other);
}

function comparable(path: string): string {
  return process.platform === 'win32' ? path.replaceAll('\\', '/').toLowerCase() : path;
}
