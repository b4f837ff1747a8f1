// Checks charts in slices once the state files are checked.
import { setTimeout } from 'node:timers/promises';
import type { Work } from '../../charts';
import { needsRendering } from '../../rules';
import type { Workspace } from '../../workspace/workspace';
import { inSlices, letMessagesThrough } from '../slices';
import type { ChartChecker } from './chart-checker';
import type { ShownDiagnostics } from './shown';

/** With this many releases in one load, a check would outlast the gap between two keystrokes, and slow the second. */
const manyReleases = 300;
/** So it then waits for a pause in the typing of this many milliseconds. */
const typingPause = 200;
/** If rendering the charts takes more milliseconds than this, what needs none is published first. */
const keysFirstAfter = 150;

export class BackgroundCharts {
  private running: Promise<void> | undefined;
  private round = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly checker: ChartChecker,
    private readonly shown: ShownDiagnostics,
    private readonly listener: { onError(error: unknown): void },
  ) {}

  /** Starts a check of the entries' present loads, in place of any that is under way. */
  start(): void {
    const running: Promise<void> = this.check(++this.round)
      .catch((error: unknown) => this.listener.onError(error))
      .finally(() => {
        if (this.running === running) this.running = undefined;
      });
    this.running = running;
  }

  /** To be called before the loads go stale. */
  abandon(): void {
    this.round++;
  }

  get isRunning(): boolean {
    return this.running !== undefined;
  }

  async settled(): Promise<void> {
    while (this.running) await this.running;
  }

  private async check(round: number): Promise<void> {
    if (mostReleases(this.workspace) >= manyReleases) await setTimeout(typingPause);
    // The diagnostics of the state files are sent first.
    await letMessagesThrough();
    await inSlices(this.steps(), () => round === this.round);
  }

  private *steps(): Work<void> {
    const { checker, shown } = this;
    const entries = this.workspace.knownEntries;
    const work = checker.check(entries);
    let keysAt = performance.now() + keysFirstAfter;
    let step;
    while (!(step = work.next()).done) {
      yield;
      if (performance.now() < keysAt || !checker.hasRendered) continue;
      keysAt = Infinity;
      yield* shown.noteCharts(yield* checker.check(entries, 'keys'), needsRendering);
      yield* shown.publish();
    }
    yield* shown.noteCharts(step.value);
    yield* shown.publish();
  }
}

function mostReleases({ knownEntries }: Workspace): number {
  return knownEntries.reduce((most, entry) => {
    const visits = entry.recorded(entry.lastEnvironments[0] ?? '')?.load?.visits ?? [];
    const count = visits.reduce((sum, { state }) => sum + state.releases.length, 0);
    return Math.max(most, count);
  }, 0);
}
