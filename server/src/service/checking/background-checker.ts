// Schedules the check after each change: the selected environments first, and then the rest in
// slices, so that requests are answered in between. Charts come last.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { nativePath } from '../../text/paths';
import type { Discovery } from '../../workspace/discovery';
import type { EntryLoader } from '../../workspace/entry-loader';
import type { Workspace } from '../../workspace/workspace';
import { BackgroundCharts } from './background-charts';
import type { Checker } from './checker';
import { ProvisionalDiagnostics } from './provisional';
import type { Publisher } from './publisher';

export interface CheckListener {
  /**
   * Told of the entries whose deployments may have changed, as native paths, for
   * `helmfile/changed`.
   */
  readonly onChanged: (entries: string[]) => void;
  /** Told of a bug of our own, which spoiled one load or rule and nothing else. */
  readonly onError: (error: unknown) => void;
}

// The durations below are in milliseconds.
/** The longest that searching or loading goes on before messages are read. */
const slice = 10;
/**
 * The first turn of a search is long enough for a small workspace, whose first result is then its
 * final one.
 */
const firstSearch = 30;
/** If the other environments take longer than this, the selected one is published without them. */
const publishEarlyAfter = 25;
/**
 * How long the check pauses, so that the completion request after a keystroke does not queue behind
 * another load.
 */
const pauseForRequests = 40;
/** A long check publishes what it has this often. */
const progressInterval = 1000;

/** Checks the workspace in the background. A change abandons the check under way for a new one. */
export class BackgroundChecker {
  private readonly charts: BackgroundCharts;
  private running: Promise<void> | undefined;
  private isOutdated = false;
  private isStopped = false;
  private otherEnvironmentsTook = 0;
  /** The search that has already had its longer first turn. */
  private searched: Discovery | undefined;
  private pausing: AbortController | undefined;
  private readonly provisional = new WeakMap<EntryLoader, ProvisionalDiagnostics>();
  /** What the client was last told of each entry. */
  private announced = new Map<string, { entry: EntryLoader; state: string }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly checker: Checker,
    private readonly publisher: Publisher,
    private readonly listener: CheckListener,
  ) {
    this.charts = new BackgroundCharts(workspace, checker, {
      onChecked: () => this.publish(workspace.knownEntries),
      onError: listener.onError,
    });
  }

  /** Asks for a new check. Call it after each change. */
  request(): void {
    this.isOutdated = true;
    this.charts.abandon();
    this.pausing?.abort();
    this.wake();
  }

  /** Starts the loop if it is not running, so that an unfinished search goes on. */
  wake(): void {
    this.running ??= this.run();
  }

  /** Resolves once the state files are checked, which says nothing of the charts. */
  async loaded(): Promise<void> {
    while (this.running) await this.running;
  }

  async settled(): Promise<void> {
    while (this.running || this.charts.isRunning) await (this.running ?? this.charts.settled());
  }

  stop(): void {
    this.isStopped = true;
    this.charts.abandon();
  }

  /** Publishes the selected environments now, if a change has not been checked yet. */
  catchUp(): void {
    if (!this.running || this.workspace.knownEntries.length === 0) return;
    this.checkSelected();
    this.publish(this.workspace.knownEntries);
  }

  private async run(): Promise<void> {
    const { workspace } = this;
    await setImmediate();
    while (!this.isStopped && (this.isOutdated || !workspace.discovery.isDone)) {
      try {
        const searchTime = workspace.discovery === this.searched ? slice : firstSearch;
        this.searched = workspace.discovery;
        if (workspace.search(searchTime) || this.isOutdated) {
          await this.check();
          // An LSP message takes several turns of the event loop, and each would wait for a slice.
          if (!workspace.discovery.isDone && !this.isOutdated) await this.pause();
        }
      } catch (error) {
        this.listener.onError(error);
      }
      await setImmediate();
    }
    this.running = undefined;
  }

  private async check(): Promise<void> {
    this.isOutdated = false;
    this.charts.abandon();
    const isAbandoned = () => this.isOutdated || this.isStopped;
    if (this.checkSelected() && this.otherEnvironmentsTook > publishEarlyAfter) {
      this.publish(this.workspace.knownEntries);
      await this.pause();
      if (isAbandoned()) return;
    }

    const start = performance.now();
    let yielded = start;
    let published = start;
    let hasLoaded = false;
    for (const entries of this.checker.checkAll()) {
      hasLoaded = true;
      if (performance.now() - published > progressInterval) {
        this.publish([...new Set([...entries, ...this.workspace.knownEntries])]);
        published = performance.now();
      }
      if (performance.now() - yielded < slice) continue;
      await setImmediate();
      if (isAbandoned()) return;
      yielded = performance.now();
    }
    if (hasLoaded) this.otherEnvironmentsTook = performance.now() - start;
    for (const entry of this.workspace.knownEntries) {
      this.provisional.set(
        entry,
        new ProvisionalDiagnostics(this.checker.ready(entry), this.textOf),
      );
    }
    this.publish(this.workspace.knownEntries);
    this.announce();
    if (!isAbandoned()) this.charts.start();
  }

  /** Pauses for a moment, so that messages are answered. A change ends the pause at once. */
  private async pause(): Promise<void> {
    const { signal } = (this.pausing = new AbortController());
    await setTimeout(pauseForRequests, undefined, { signal }).catch(() => undefined);
    this.pausing = undefined;
  }

  /**
   * Checks each known entry in its selected environment, and returns whether any had to be loaded
   * again.
   */
  private checkSelected(): boolean {
    let wasStale = false;
    for (const entry of this.workspace.knownEntries) {
      const [environment] = entry.lastEnvironments;
      if (environment === undefined || this.workspace.files.stat(entry.file) === 'missing')
        continue;
      wasStale ||= entry.loaded(environment) === undefined;
      try {
        this.checker.check(entry, environment);
      } catch (error) {
        this.listener.onError(error);
      }
    }
    return wasStale;
  }

  /** Publishes the results that are there, and predicts those of environments not yet checked. */
  private publish(entries: readonly EntryLoader[]): void {
    const found = entries.flatMap((entry) => {
      const ready = this.checker.ready(entry);
      return this.provisional.get(entry)?.complete(ready, this.textOf) ?? ready;
    });
    const files = new Set(entries.map(({ file }) => file));
    const isOurs = (file: string) => entries.some((entry) => entry.hasRead(file));
    const ofCharts = this.charts.results().filter(({ entry }) => files.has(entry));
    this.publisher.publish(this.checker.combine([...found, ...ofCharts]), isOurs);
  }

  private announce(): void {
    const before = this.announced;
    // Live manifests must also follow a chart that was fetched, and a cluster that was connected.
    const { charts, client } = this.workspace;
    const ofCharts = JSON.stringify([charts.files.revision, charts.helmVersion, client.clusters]);
    this.announced = new Map(
      this.workspace.knownEntries.map((entry) => {
        // A load that has crashed left no record of what it read, so any change may concern it.
        const hasCrashed = this.checker.ready(entry).length === 0;
        const revision = hasCrashed ? `at ${this.workspace.version}` : entry.revision;
        const state = JSON.stringify([revision, entry.lastEnvironments]) + ofCharts;
        return [entry.file, { entry, state }];
      }),
    );
    const changed = [...new Set([...before.keys(), ...this.announced.keys()])].filter((file) => {
      const [then, now] = [before.get(file), this.announced.get(file)];
      return then?.entry !== now?.entry || then?.state !== now?.state;
    });
    if (changed.length > 0) this.listener.onChanged(changed.map((file) => nativePath(file)));
  }

  private readonly textOf = (file: string) => this.workspace.text(file);
}
