// Decides when each step of a plan may start.
import type { Step } from '../../plan/model/plan';

interface Work {
  /**
   * Resolves, and never rejects, with whether the steps that need this one may go ahead. `slots` is
   * how many helm processes it may run, 0 for any number. `vacate` gives them back early.
   */
  run(step: Step, slots: number, vacate: () => void): Promise<boolean>;
  /** The step will never run: `blocker`, which it needs, did not succeed, or the run was stopped. */
  skip(step: Step, blocker: Step | undefined): void;
}

/** Runs the steps of one plan in order, with never more helm processes at once than the limit. */
export class Scheduler {
  private readonly waiting: Set<Step>;
  private readonly succeeded = new Map<Step, boolean>();
  private readonly slots = new Map<Step, number>();
  private stopped = false;
  private finish?: () => void;

  /** `steps` has every step after those that it waits for. A `limit` of 0 is none. */
  constructor(
    private readonly steps: Step[],
    private limit: number,
    private readonly work: Work,
  ) {
    this.waiting = new Set(steps);
  }

  /** Resolves once every step has ended or been skipped. */
  run(): Promise<void> {
    return new Promise((resolve) => {
      this.finish = resolve;
      this.advance();
    });
  }

  /** A lower limit ends nothing: it holds back the next steps. */
  setLimit(limit: number): void {
    this.limit = limit;
    this.advance();
  }

  stop(): void {
    this.stopped = true;
    this.advance();
  }

  private advance(): void {
    if (!this.finish) return;
    for (const step of this.waiting) {
      const blocker = step.needs.find((need) => this.succeeded.get(need) === false);
      if (this.stopped || (blocker && this.hasTurn(step))) {
        this.waiting.delete(step);
        this.succeeded.set(step, false);
        this.work.skip(step, this.stopped ? undefined : blocker);
      } else if (this.hasRoomFor(step) && this.hasTurn(step)) {
        this.start(step);
      }
    }
    if (this.succeeded.size === this.steps.length) this.finish();
  }

  /** A step is skipped only in its turn, so that those after it keep their order. */
  private hasTurn({ needs, after }: Step): boolean {
    const hasEnded = (step: Step) => this.succeeded.has(step);
    return needs.every(hasEnded) && after.every(hasEnded);
  }

  private hasRoomFor(step: Step): boolean {
    const taken = [...this.slots.values()].reduce((sum, count) => sum + count, 0);
    return this.limit === 0 || taken + Math.min(step.changes.length, this.limit) <= this.limit;
  }

  private start(step: Step): void {
    const slots = Math.min(step.changes.length, this.limit);
    const vacate = () => {
      this.slots.delete(step);
      queueMicrotask(() => this.advance());
    };
    this.waiting.delete(step);
    this.slots.set(step, slots || step.changes.length);
    void this.work.run(step, slots, vacate).then((succeeded) => {
      this.succeeded.set(step, succeeded);
      vacate();
    });
  }
}
