// Checks charts in slices once the state files are checked, and keeps the last results on show
// in the meantime.
import { setImmediate, setTimeout } from 'node:timers/promises';
import type { EnvironmentDiagnostics } from '../../rules';
import type { Workspace } from '../../workspace/workspace';
import type { Checker } from './checker';
import { movingWithText } from './provisional';

/** The most milliseconds that the work goes on before messages are read. */
const slice = 10;
/** With this many releases, a check would outlast the gap between two keystrokes, and slow the second. */
const manyReleases = 300;
/** So it then waits for a pause in the typing of this many milliseconds. */
const typingPause = 200;

export class BackgroundCharts {
  /** What the last whole check found, at the places to which edits have moved it since. */
  results: () => readonly EnvironmentDiagnostics[] = () => [];

  private running: Promise<void> | undefined;
  private round = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly checker: Checker,
    private readonly listener: { onChecked(): void; onError(error: unknown): void },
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
    const { workspace } = this;
    if (countReleases(workspace) >= manyReleases) await setTimeout(typingPause);
    const work = this.checker.checkCharts(workspace.knownEntries);
    // The first turn is given away too, so that the diagnostics of the state files are sent first.
    for (let pauseAt = 0; ;) {
      if (performance.now() > pauseAt) {
        await setImmediate();
        if (round !== this.round) return;
        pauseAt = performance.now() + slice;
      }
      const step = work.next();
      if (!step.done) continue;
      this.results = movingWithText(step.value, (file) => workspace.text(file));
      return this.listener.onChecked();
    }
  }
}

/** A release counts once for each environment. */
function countReleases({ knownEntries }: Workspace): number {
  return knownEntries
    .flatMap((entry) => entry.lastEnvironments.flatMap((name) => entry.loaded(name)?.visits ?? []))
    .reduce((sum, { state }) => sum + state.releases.length, 0);
}
