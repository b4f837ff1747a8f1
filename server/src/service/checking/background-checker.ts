// Schedules the check after each change: the selected environments first, and then the rest. Charts
// come last. All of it runs in slices, so that requests are answered in between.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { finished, type Work } from '../../charts';
import { nativePath } from '../../text/paths';
import type { Discovery } from '../../workspace/discovery';
import type { EntryLoader } from '../../workspace/entry-loader';
import type { Workspace } from '../../workspace/workspace';
import { inSlices, letMessagesThrough, slice } from '../slices';
import { BackgroundCharts } from './background-charts';
import { ChartChecker } from './chart-checker';
import type { Checker } from './checker';
import type { Publisher } from './publisher';
import { ShownDiagnostics } from './shown';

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
/** A long check publishes what it has after this long, and then at intervals. */
const firstProgress = 30;
const progressInterval = 1000;

/** Checks the workspace in the background. A change abandons the check under way for a new one. */
export class BackgroundChecker {
  private readonly shown: ShownDiagnostics;
  private readonly charts: BackgroundCharts;
  private running: Promise<void> | undefined;
  private isOutdated = false;
  /** Set while the other environments of many entries wait for the search to end. */
  private isUnfinished = false;
  private isStopped = false;
  private otherEnvironmentsTook = 0;
  /** The search that has already had its longer first turn. */
  private searched: Discovery | undefined;
  private pausing: AbortController | undefined;
  /** Set while all that is left of a check is a long run through the other environments. */
  private isFillingIn = false;
  private readonly waitingForEntries: (() => void)[] = [];
  /** What the client was last told of each entry. */
  private announced = new Map<string, { entry: EntryLoader; state: string }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly checker: Checker,
    publisher: Publisher,
    private readonly listener: CheckListener,
  ) {
    this.shown = new ShownDiagnostics(workspace, checker, publisher);
    const ofCharts = new ChartChecker(workspace, checker);
    this.charts = new BackgroundCharts(workspace, ofCharts, this.shown, listener);
  }

  /** Asks for a new check. Call it after each change. */
  request(): void {
    this.isOutdated = true;
    this.isFillingIn = false;
    this.charts.abandon();
    this.pausing?.abort();
    this.wake();
  }

  /** Starts the loop if it is not running, so that an unfinished search goes on. */
  wake(): void {
    this.running ??= this.run();
  }

  /** Resolves once the state files are checked or, where that takes long, their selected environments. */
  async listed(): Promise<void> {
    while (this.running && !this.isFillingIn)
      await new Promise<void>((resolve) => this.waitingForEntries.push(resolve));
  }

  /** Whether the entries are still guessed from their selected environments. `onChanged` tells when that ends. */
  get isGuessing(): boolean {
    return this.isFillingIn && !this.workspace.areEntriesCertain;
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

  /** Publishes the selected environments now, if a change has not been checked yet and that is quick. */
  catchUp(): void {
    if (!this.running || this.workspace.knownEntries.length === 0 || this.checker.hasMuchLeft())
      return;
    finished(this.checker.checkSelected());
    finished(this.shown.publish());
  }

  private async run(): Promise<void> {
    const { workspace } = this;
    await setImmediate();
    while (
      !this.isStopped &&
      (this.isOutdated || this.isUnfinished || !workspace.discovery.isDone)
    ) {
      try {
        const searchTime = workspace.discovery === this.searched ? 2 * slice : firstSearch;
        this.searched = workspace.discovery;
        const isDue = this.isUnfinished && workspace.discovery.isDone;
        if (workspace.search(searchTime) || this.isOutdated || isDue) {
          await this.check();
          if (!workspace.discovery.isDone && !this.isOutdated) await this.pause();
        }
      } catch (error) {
        this.listener.onError(error);
      }
      // After a keystroke, no time is to be lost.
      await (this.isOutdated ? setImmediate() : letMessagesThrough());
    }
    this.running = undefined;
    this.releaseWaiting();
  }

  private async check(): Promise<void> {
    const { workspace, checker, shown } = this;
    this.isOutdated = this.isUnfinished = this.isFillingIn = false;
    this.charts.abandon();
    const completes = async (work: Work<void>) =>
      (await inSlices(work, () => !this.isOutdated && !this.isStopped)) !== undefined;

    const wasStale = workspace.knownEntries.some(
      (entry) => !entry.recorded(entry.lastEnvironments[0] ?? ''),
    );
    if (!(await completes(this.withProgress(checker.checkSelected(), firstProgress)))) return;
    const hasMuchLeft = checker.hasMuchLeft();
    if (hasMuchLeft || (wasStale && this.otherEnvironmentsTook > publishEarlyAfter)) {
      if (!(await completes(shown.publish()))) return;
      if (hasMuchLeft) {
        this.isUnfinished = !workspace.discovery.isDone;
        if (this.isUnfinished) return;
        this.isFillingIn = true;
        this.announce();
        this.releaseWaiting();
      } else await this.pause();
    }

    const start = performance.now();
    if (!(await completes(this.withProgress(checker.checkAll(), progressInterval)))) return;
    if (wasStale || this.otherEnvironmentsTook === 0)
      this.otherEnvironmentsTook = performance.now() - start;
    if (!(await completes(shown.noteStates())) || !(await completes(shown.publish()))) return;
    this.announce();
    this.charts.start();
  }

  /** Publishes now and then while `work` goes on. */
  private *withProgress(work: Work<void>, first: number): Work<void> {
    const { count } = this.checker;
    let publishAt = performance.now() + first;
    for (let step = work.next(); !step.done; step = work.next()) {
      const hasNews = this.checker.count > count && this.workspace.knownEntries.length > 0;
      if (hasNews && performance.now() > publishAt) {
        yield* this.shown.publish();
        publishAt = performance.now() + progressInterval;
      }
      yield;
    }
  }

  private releaseWaiting(): void {
    for (const resolve of this.waitingForEntries.splice(0)) resolve();
  }

  /** Pauses for a moment, so that messages are answered. A change ends the pause at once. */
  private async pause(): Promise<void> {
    const { signal } = (this.pausing = new AbortController());
    await setTimeout(pauseForRequests, undefined, { signal }).catch(() => undefined);
    this.pausing = undefined;
  }

  private announce(): void {
    const before = this.announced;
    // Live manifests must also follow a chart that was fetched, and a cluster that was connected.
    const { charts, client } = this.workspace;
    const ofAll = JSON.stringify([
      charts.files.revision,
      charts.helmVersion,
      client.clusters,
      this.isGuessing,
    ]);
    this.announced = new Map(
      this.workspace.knownEntries.map((entry) => {
        // A load that has crashed left no record of what it read, so any change may concern it.
        const hasCrashed = this.checker.ready(entry).length === 0;
        const revision = hasCrashed ? `at ${this.workspace.version}` : entry.revision;
        const state = JSON.stringify([revision, entry.lastEnvironments, entry.failing()]) + ofAll;
        return [entry.file, { entry, state }];
      }),
    );
    const changed = [...new Set([...before.keys(), ...this.announced.keys()])].filter((file) => {
      const [then, now] = [before.get(file), this.announced.get(file)];
      return then?.entry !== now?.entry || then?.state !== now?.state;
    });
    if (changed.length > 0) this.listener.onChanged(changed.map((file) => nativePath(file)));
  }
}
