// Gathers a burst of events into one piece of work, such as a redraw.
/**
 * Runs `work` once, `delay` milliseconds after the first of any number of requests, and no sooner
 * than `minInterval` milliseconds after its last run.
 */
export class Batch {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private notBefore = -Infinity;

  constructor(
    private readonly delay: number,
    private readonly work: () => void,
    private readonly minInterval = 0,
  ) {}

  readonly request = (): void => {
    this.timer ??= setTimeout(
      () => {
        this.timer = undefined;
        this.notBefore = performance.now() + this.minInterval;
        this.work();
      },
      Math.max(this.delay, this.notBefore - performance.now()),
    );
  };

  /** Keeps the next run from starting for this many milliseconds. */
  holdFor(milliseconds: number): void {
    this.notBefore = performance.now() + milliseconds;
    if (!this.timer) return;
    this.dispose();
    this.request();
  }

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
