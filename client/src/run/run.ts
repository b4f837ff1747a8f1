// A run: one confirmed plan being carried out, with the progress of each of its releases.
import { onOneLine, listed } from '../../../common/src/wording';
import { untypedNameProblem } from '../plan/guards/guards';
import { withServersOf } from '../plan/guards/known-servers';
import type { RunHost } from '../plan/model/host';
import { nameOf, type Plan, type Step, type Subject } from '../plan/model/plan';
import { isStillCurrent, type ConfirmedPlan } from '../plan/prepare';
import { commandOf } from '../plan/step-commands';
import { createMask, type Mask } from '../programs/mask';
import { Emitter } from '../util/events';
import { messageOf } from '../util/untyped';
import type { RunContext } from './execution/context';
import { describeProgress, hasEnded, type Progress } from './execution/progress';
import { stoppedReason } from './execution/results';
import { Scheduler } from './execution/scheduler';
import { StepRun } from './execution/step-run';
import { Keeper } from './keeper/keeper';
import type { StopMode } from './keeper/messages';
import { withoutControls } from './output/lines';
import { RunLog } from './output/log';

/** One confirmed plan, from its place in the queue to its result. */
export class Run {
  private static count = 0;
  readonly id = ++Run.count;
  readonly plan: Plan;
  readonly log = new RunLog();
  /** Trouble that belongs to no release, such as a failed `cleanup` hook. Masked. */
  readonly problems: string[] = [];
  /** `outdated` if what the user confirmed no longer held when its turn came. Nothing ran then. */
  state: 'queued' | 'running' | 'ended' | 'outdated' = 'queued';
  /** The harshest way in which the user has asked it to end. */
  ending: StopMode | undefined;
  limit: number;

  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private readonly progress = new Map<string, Progress>();
  private readonly running = new Map<Step, StepRun>();
  private readonly stopping = new AbortController();
  private readonly interrupting = new AbortController();
  private readonly mask: Mask;
  private scheduler: Scheduler | undefined;

  constructor(
    private readonly host: RunHost,
    readonly prepared: ConfirmedPlan,
  ) {
    this.plan = prepared.plan;
    this.limit = this.plan.intent.options.concurrency;
    const { env } = prepared.programs;
    const args = this.plan.steps.flatMap((step) => commandOf(prepared, step, 0)?.args ?? []);
    this.mask = createMask({ env, args }, this.plan.deployment.secrets);
  }

  get isOver(): boolean {
    return this.state === 'ended' || this.state === 'outdated';
  }

  /** Its processes, by group, with the releases that each works on. */
  get processes(): { group: number; subjects: Subject[] }[] {
    return [...this.running].flatMap(([{ changes }, { group }]) =>
      group === undefined ? [] : { group, subjects: changes.map(({ subject }) => subject) },
    );
  }

  progressOf({ id }: Pick<Subject, 'id'>): Progress {
    return this.progress.get(id) ?? { phase: 'waiting', detail: '' };
  }

  /**
   * Enforces the guards, and carries out the plan if it is still the one that the user saw. The queue
   * calls this once no earlier run is in the way. It never rejects.
   */
  async start(): Promise<void> {
    const { host, prepared, plan } = this;
    this.state = 'running';
    this.changed.fire();
    const detail = untypedNameProblem(prepared.namesToType, prepared.typedNames);
    if (detail) {
      for (const subject of plan.subjects) this.report(subject, { phase: 'not-started', detail });
      return this.conclude('ended');
    }
    // The keeper is started now, so that it is ready when the first step has been checked.
    const keeper = Keeper.start(host.keeperScript);
    const outdated = !(await isStillCurrent(host, prepared)) && !this.ending;
    if (!outdated) {
      if (!this.ending) void host.knownServers.set(withServersOf(host.knownServers.get(), plan));
      await this.runSteps(keeper);
    }
    await keeper.then((started) => started.release(), messageOf);
    this.conclude(outdated ? 'outdated' : 'ended');
  }

  setLimit(limit: number): void {
    this.limit = limit;
    this.scheduler?.setLimit(limit);
    this.changed.fire();
  }

  /**
   * Nothing more starts after any of these. `wind-down` lets Helm finish what it has begun,
   * `interrupt` signals it, and `kill` gives it no chance to record what happened.
   */
  end(ending: StopMode): void {
    if (this.isOver || ending === this.ending || (ending === 'wind-down' && this.ending)) return;
    this.ending = ending;
    this.log.add({ text: announcements[ending] });
    this.stopping.abort();
    if (ending !== 'wind-down') this.interrupting.abort();
    this.scheduler?.stop();
    for (const stepRun of this.running.values()) stepRun.end(ending);
    if (this.state === 'queued') {
      for (const step of this.plan.steps) this.skip(step, undefined);
      this.conclude('ended');
    }
    this.changed.fire();
  }

  private async runSteps(keeper: Promise<Keeper>): Promise<void> {
    const context: RunContext = {
      host: this.host,
      prepared: this.prepared,
      log: this.log,
      keeper,
      expected: new Map(this.plan.subjects.map(({ id, seen }) => [id, seen])),
      stopped: this.stopping.signal,
      interrupted: this.interrupting.signal,
      progressOf: (subject) => this.progressOf(subject),
      report: (subject, progress) => this.report(subject, progress),
      reportProblem: (problem) => this.problems.push(this.mask(withoutControls(problem))),
      processesChanged: () => this.changed.fire(),
    };
    for (const { changes, needs } of this.plan.steps.toReversed()) {
      const detail = needs.length > 0 ? `for ${namesIn(needs)}` : '';
      for (const { subject } of changes) this.report(subject, { phase: 'waiting', detail });
    }
    this.scheduler = new Scheduler(this.plan.steps, this.limit, {
      run: (step, slots, vacate) => this.runStep(context, step, slots, vacate),
      skip: (step, blocker) => this.skip(step, blocker),
    });
    if (this.ending) this.scheduler.stop();
    await this.scheduler.run();
  }

  private async runStep(context: RunContext, step: Step, slots: number, vacate: () => void) {
    const isSync = step.action.kind === 'helmfile' && step.action.verb === 'sync';
    const stepRun = new StepRun(context, step, isSync ? this.limit : slots);
    this.running.set(step, stepRun);
    try {
      return await stepRun.run(vacate);
    } catch (error) {
      const open = step.changes.filter(({ subject }) => !hasEnded(this.progressOf(subject)));
      const detail = `The step ended unexpectedly: ${messageOf(error)}`;
      for (const { subject } of open) this.report(subject, { phase: 'unchecked', detail });
      return false;
    } finally {
      this.running.delete(step);
    }
  }

  private skip({ changes }: Step, blocker: Step | undefined): void {
    const held = blocker?.changes[0]?.goal === 'gone' ? 'is not gone' : 'did not succeed';
    const detail = blocker ? `held back, since ${namesIn([blocker])} ${held}` : stoppedReason;
    for (const { subject } of changes) {
      const progress = this.progressOf(subject);
      // An earlier step's failure says more, and its leftovers are still there.
      if (progress.phase !== 'waiting' && progress.phase !== 'done') continue;
      this.report(subject, { phase: 'not-started', detail, leftovers: progress.leftovers });
    }
  }

  private report(subject: Subject, progress: Progress): void {
    const earlier = this.progressOf(subject);
    const detail = this.mask(withoutControls(onOneLine(progress.detail)));
    if (earlier.phase === progress.phase && earlier.detail === detail) return;
    const now = Date.now();
    const begun = progress.phase === 'running' ? now : undefined;
    const startedAt = progress.phase === 'not-started' ? undefined : (earlier.startedAt ?? begun);
    const endedAt = hasEnded(progress) ? (earlier.endedAt ?? now) : undefined;
    this.progress.set(subject.id, { ...progress, detail, startedAt, endedAt });
    this.changed.fire();
  }

  private conclude(state: 'ended' | 'outdated'): void {
    for (const subject of state === 'ended' ? this.plan.subjects : []) {
      this.log.add({ text: `${nameOf(subject)}: ${describeProgress(this.progressOf(subject))}` });
    }
    this.state = state;
    this.changed.fire();
  }
}

const announcements: Record<StopMode, string> = {
  'wind-down': 'Stopping: nothing more starts, and what is running may finish.',
  interrupt: 'Interrupting the running processes.',
  kill: 'Killing the running processes.',
};

function namesIn(steps: Step[]): string {
  return listed(
    steps.flatMap(({ changes }) => changes.map(({ subject }) => nameOf(subject))),
    3,
  );
}
