// Keeps two runs from changing one release at the same time.
import { targetKey, type Target } from '../cluster/model/types';
import type { Subject } from '../plan/model/plan';
import { Emitter } from '../util/events';
import type { Progress } from './execution/progress';
import type { Run } from './run';

/** Each ended run holds up to two megabytes of output. */
const endedRunsKept = 20;

/** The window's runs. Those that share a release go one after another, and others side by side. */
export class RunQueue {
  private list: Run[] = [];
  /** By subject, the first run that is not over. */
  private holders = new Map<string, Run>();
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;

  /** Oldest first. */
  get runs(): readonly Run[] {
    return this.list;
  }

  /** Resolves when the run is over. */
  execute(run: Run): Promise<void> {
    return new Promise((resolve) => {
      const subscription = run.onDidChange(() => {
        if (run.isOver) {
          subscription.dispose();
          this.advance();
          resolve();
        }
        this.changed.fire();
      });
      this.list.push(run);
      this.advance();
      this.changed.fire();
      // A run that an earlier window started may have ended already.
      if (run.isOver) resolve();
    });
  }

  /** The earlier run that a queued one waits for. */
  blockerOf(run: Run): Run | undefined {
    const places = new Set(claimsOf(run));
    return this.list
      .slice(0, this.list.indexOf(run))
      .find((other) => !other.isOver && claimsOf(other).some((claim) => places.has(claim)));
  }

  /** The run that has this release in hand, or is queued to. */
  runOf(target: Target): Run | undefined {
    return this.holders.get(targetKey(target));
  }

  progressOf(target: Target): Progress | undefined {
    return this.runOf(target)?.progressOf({ id: targetKey(target) });
  }

  clearEnded(): void {
    this.list = this.list.filter((run) => !run.isOver);
    this.changed.fire();
  }

  private advance(): void {
    const kept = this.list.filter(({ state }) => state === 'ended').slice(-endedRunsKept);
    this.list = this.list.filter((run) => !run.isOver || kept.includes(run));
    const active = this.list.filter((run) => !run.isOver);
    this.holders = new Map(
      active.toReversed().flatMap((run) => run.plan.subjects.map(({ id }) => [id, run] as const)),
    );
    for (const run of active) {
      if (run.state === 'queued' && !this.blockerOf(run)) void run.start();
    }
  }
}

/** What no other run may work on meanwhile: the releases, or the lock files of an entry. */
function claimsOf({ plan: { intent, subjects } }: Run): string[] {
  return intent.operation === 'deps' ? [intent.entry] : subjects.map(lockKeyOf);
}

/** A release's key without its context, since two contexts can name one cluster. */
function lockKeyOf({ target }: Subject): string {
  return targetKey({ ...target, context: '' });
}
