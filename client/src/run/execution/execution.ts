// Carries out a confirmed plan, step by step. This runs in the keeper, so it needs no window.
import { listed } from '../../../../common/src/wording';
import { changesOf, nameOf, type Step } from '../../plan/model/plan';
import type { RunContext } from './context';
import { updateLocks } from './lock-update';
import { describeProgress } from './progress';
import { Scheduler } from './scheduler';
import { SharedDestroys } from './shared-destroys';
import type { StopMode } from './status';
import { StepRun } from './step-run';

export class Execution {
  private readonly scheduler: Scheduler;
  private readonly shared: SharedDestroys;

  constructor(private readonly context: RunContext) {
    this.shared = new SharedDestroys(context);
    this.scheduler = new Scheduler(context.plan.steps, context.status.limit, {
      run: (step, slots, vacate) =>
        step.action.kind === 'helmfile' && step.action.verb === 'deps'
          ? updateLocks(context, step, step.action)
          : new StepRun(context, step, this.shared)
              .run(slots, vacate)
              .finally(() => this.shared.release(step)),
      skip: (step, blocker) => this.skip(step, blocker),
    });
    // The gate stops the run too, when helmfile leaves the plan.
    context.stopped.addEventListener('abort', () => this.scheduler.stop());
  }

  async run(): Promise<void> {
    const { context } = this;
    const { plan, status } = context;
    status.update({ state: 'running' });
    for (const { changes, needs } of plan.steps.toReversed()) {
      const detail = needs.length > 0 ? `for ${namesIn(needs)}` : '';
      for (const { subject } of changes) context.report(subject, { phase: 'waiting', detail });
    }
    await this.scheduler.run();
    await this.shared.ended();

    for (const subject of plan.subjects)
      context.print([], `${nameOf(subject)}: ${describeProgress(status.progressOf(subject))}`);
    const filesChanged = changesOf(plan).some(
      (change) =>
        status.progressOf(change.subject).phase !== 'done' &&
        !status.progressOf(change.subject).startedAt &&
        context.files.changedFor(change),
    );
    status.update({ state: 'ended', filesChanged: filesChanged && !status.ending });
  }

  setLimit(limit: number): void {
    this.context.status.update({ limit });
    this.scheduler.setLimit(limit);
  }

  /**
   * Nothing more starts after any of these. `wind-down` lets Helm finish what it has begun,
   * `interrupt` signals it, and `kill` gives it no chance to record what happened.
   */
  end(ending: StopMode): void {
    const { context } = this;
    context.print([], announcements[ending]);
    context.stop();
    context.status.update({ ending });
    if (ending === 'wind-down') return;
    context.interrupt();
    for (const process of context.running.keys()) {
      if (ending === 'kill') void process.kill();
      else process.interrupt();
    }
  }

  private skip(step: Step, blocker: Step | undefined): void {
    const { context } = this;
    const held = blocker?.changes[0]?.goal === 'gone' ? 'is not gone' : 'did not succeed';
    const detail = blocker ? `held back, since ${namesIn([blocker])} ${held}` : context.stopReason;
    for (const { subject } of step.changes) {
      const { phase, leftovers } = context.status.progressOf(subject);
      // An earlier step's failure says more, and its leftovers are still there.
      if (phase === 'waiting' || phase === 'done')
        context.report(subject, { phase: 'not-started', detail, leftovers });
    }
    this.shared.release(step);
  }
}

const announcements: Record<StopMode, string> = {
  'wind-down': 'Stopping: nothing more starts, and what is running may finish.',
  interrupt: 'Interrupting the running processes.',
  kill: 'Killing the running processes.',
};

function namesIn(steps: Step[]): string {
  return listed(
    changesOf({ steps }).map(({ subject }) => nameOf(subject)),
    3,
  );
}
