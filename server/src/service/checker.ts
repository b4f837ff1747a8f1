import { setImmediate, setTimeout } from 'node:timers/promises';
import type { Diagnosis } from '../rules';
import { nativePath } from '../text/paths';
import type { Discovery } from '../workspace/discovery';
import type { LoadedEntry } from '../workspace/entry';
import type { Workspace } from '../workspace/workspace';
import type { Diagnoses } from './diagnoses';
import { Forecast } from './forecast';
import type { Publisher } from './publisher';
import type { ServiceOptions } from './service';

// All in milliseconds.
/** The longest stretch of searching, or of loads, before messages are read. */
const slice = 10;
/** Long enough to search a small workspace whole, so that its first result is its final one. */
const firstSearch = 30;
/** If the other environments take longer than this, the selected one is published without them. */
const worthTwoSteps = 25;
/** The completion request that follows a keystroke should not queue behind another load. */
const pauseForRequests = 40;
/** A long check publishes what it has this often. */
const progressInterval = 1000;

/** Checks the workspace in the background. A change abandons the check under way for a new one. */
export class Checker {
  private running: Promise<void> | undefined;
  private isOutdated = false;
  private isStopped = false;
  private restDuration = 0;
  /** The search that has had its first, longer turn. */
  private searched: Discovery | undefined;
  private pausing: AbortController | undefined;
  private readonly forecasts = new WeakMap<LoadedEntry, Forecast>();
  /** What the client was last told of each entry. */
  private announced = new Map<string, { entry: LoadedEntry; state: string }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly diagnoses: Diagnoses,
    private readonly publisher: Publisher,
    private readonly options: ServiceOptions,
  ) {}

  /** To be called after each change. */
  request(): void {
    this.isOutdated = true;
    this.pausing?.abort();
    this.wake();
  }

  /** Goes on with the search, if there is one. */
  wake(): void {
    this.running ??= this.run();
  }

  async settled(): Promise<void> {
    while (this.running) await this.running;
  }

  stop(): void {
    this.isStopped = true;
  }

  /** Publishes the selected environments now, if a change has not been checked yet. */
  catchUp(): void {
    if (!this.running || this.workspace.knownEntries.length === 0) return;
    this.checkSelected();
    this.publishSoFar(this.workspace.knownEntries);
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
          // Reading or writing a message takes several turns, and each would wait for a slice.
          if (!workspace.discovery.isDone && !this.isOutdated) await this.pause();
        }
      } catch (error) {
        this.options.onError(error);
      }
      await setImmediate();
    }
    this.running = undefined;
  }

  private async check(): Promise<void> {
    this.isOutdated = false;
    const isAbandoned = () => this.isOutdated || this.isStopped;
    if (this.checkSelected() && this.restDuration > worthTwoSteps) {
      this.publishSoFar(this.workspace.knownEntries);
      await this.pause();
      if (isAbandoned()) return;
    }

    const start = performance.now();
    let yielded = start;
    let published = start;
    let hasLoaded = false;
    for (const entries of this.workspace.resolve()) {
      hasLoaded = true;
      if (performance.now() - published > progressInterval) {
        this.publishSoFar([...new Set([...entries, ...this.workspace.knownEntries])]);
        published = performance.now();
      }
      if (performance.now() - yielded < slice) continue;
      await setImmediate();
      if (isAbandoned()) return;
      yielded = performance.now();
    }
    if (hasLoaded) this.restDuration = performance.now() - start;
    this.publishAll();
    this.announce();
  }

  /** Leaves the process to messages for a moment. A change ends that at once. */
  private async pause(): Promise<void> {
    const { signal } = (this.pausing = new AbortController());
    await setTimeout(pauseForRequests, undefined, { signal }).catch(() => undefined);
    this.pausing = undefined;
  }

  /** Says whether there was a load to repeat. */
  private checkSelected(): boolean {
    let wasStale = false;
    for (const entry of this.workspace.knownEntries) {
      const [environment] = entry.lastEnvironments;
      if (environment === undefined || this.workspace.files.stat(entry.file) === 'missing')
        continue;
      wasStale ||= entry.loaded(environment) === undefined;
      try {
        this.diagnoses.diagnose(entry, environment);
      } catch (error) {
        this.options.onError(error);
      }
    }
    return wasStale;
  }

  private publishSoFar(entries: readonly LoadedEntry[]): void {
    const found = entries.flatMap((entry) => {
      const ready = this.diagnoses.ready(entry);
      return this.forecasts.get(entry)?.complete(ready, this.textOf) ?? ready;
    });
    this.publish(entries, found);
  }

  private publishAll(): void {
    const entries = this.workspace.knownEntries;
    const found = entries.flatMap((entry) => {
      const ready = this.diagnoses.ready(entry);
      this.forecasts.set(entry, new Forecast(ready, this.textOf));
      return ready;
    });
    this.publish(entries, found);
  }

  private publish(entries: readonly LoadedEntry[], found: readonly Diagnosis[]): void {
    const isOurs = (file: string) => entries.some((entry) => entry.hasRead(file));
    this.publisher.publish(this.diagnoses.combine(found), isOurs);
  }

  private announce(): void {
    const before = this.announced;
    this.announced = new Map(
      this.workspace.knownEntries.map((entry) => {
        const state = JSON.stringify([entry.revision, entry.lastEnvironments]);
        return [entry.file, { entry, state }];
      }),
    );
    const changed = [...new Set([...before.keys(), ...this.announced.keys()])].filter((file) => {
      const [then, now] = [before.get(file), this.announced.get(file)];
      return then?.entry !== now?.entry || then?.state !== now?.state;
    });
    if (changed.length > 0) this.options.onChanged(changed.map((file) => nativePath(file)));
  }

  private readonly textOf = (file: string) => this.workspace.text(file);
}
