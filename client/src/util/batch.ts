// Gathers a burst of events into one piece of work, such as a redraw.
/**
 * Runs `work` once, `delay` milliseconds after the first of any number of requests, and no sooner
 * than `minInterval` milliseconds after its last run.
 */
export class Batch {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private lastRun = -Infinity;

  constructor(
    private readonly delay: number,
    private readonly work: () => void,
    private readonly minInterval = 0,
  ) {}

  readonly request = (): void => {
    this.timer ??= setTimeout(
      () => {
        this.timer = undefined;
        this.lastRun = performance.now();
        this.work();
      },
      Math.max(this.delay, this.lastRun + this.minInterval - performance.now()),
    );
  };

  /** Drops the pending run. A later request starts another. */
  dispose(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}

/**
 * The editor redraws a tree at once for a first event, but then only after 200 ms without one.
 * Events that come closer together than that would freeze the tree for as long as they last.
 */
export const treeRedrawInterval = 220;
