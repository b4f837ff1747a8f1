// Carries out one step of a plan.
import { listed } from '../../../../common/src/wording';
import { refuseNeverDestroy } from '../../plan/guards/guards';
import { describeRecord, isSameRecord, observe, type Observed } from '../../plan/model/observe';
import {
  isRemoval,
  nameOf,
  type Change,
  type Observation,
  type Step,
  type Subject,
} from '../../plan/model/plan';
import { commandOf, sequentialFlag, withoutFlag } from '../../plan/step-commands';
import { mapInParallel } from '../../util/concurrency';
import { messageOf } from '../../util/untyped';
import type { Keeper } from '../keeper/keeper';
import type { StopMode } from '../keeper/messages';
import { withoutControls } from '../output/lines';
import { Transcript } from '../output/transcript';
import { takeInventory, type Inventory } from '../removal/inventory';
import { isGoing, labelOf } from '../removal/leftover';
import { awaitRemoval } from '../removal/verify';
import type { RunContext } from './context';
import { checkListing, checkTargetsUnchanged } from './preflight';
import {
  describeSuccess,
  hasReached,
  reportFailures,
  stoppedReason,
  type Attempt,
} from './results';
import { StepProcess } from './step-process';

/** Carries out one step: checks that it is still right, acts, and asks the cluster what came of it. */
export class StepRun {
  private process: StepProcess | undefined;
  private readonly inventories = new Map<Subject, Inventory>();
  private readonly subjects: Subject[];
  private lacksSequential = false;

  constructor(
    private readonly context: RunContext,
    private readonly step: Step,
    /** The helm processes that it may run at once; 0 for any number. */
    private readonly concurrency: number,
  ) {
    this.subjects = step.changes.map(({ subject }) => subject);
  }

  get group(): number | undefined {
    return this.process?.group;
  }

  end(ending: StopMode): void {
    this.process?.end(ending);
  }

  /** Whether the steps that need this one may go ahead. `vacate` is called once Helm is done. */
  async run(vacate: () => void): Promise<boolean> {
    const { context, step } = this;
    this.announce('checking the targets');
    const objection = await this.check().catch(messageOf);
    const keeper = await context.keeper;
    if (objection !== undefined || context.stopped.aborted) {
      const detail = context.stopped.aborted ? stoppedReason : (objection ?? '');
      for (const subject of this.subjects)
        context.report(subject, { phase: 'not-started', detail });
      return false;
    }
    if (this.isIdle()) {
      for (const change of step.changes) this.reportIdle(change);
      return true;
    }

    this.announce(step.changes.length > 1 ? 'for helmfile to reach it' : '');
    const attempt = await this.act(keeper);
    vacate();
    const after = await observe(context.host.clusters, this.targets());
    const reached = await reportFailures(context, step, attempt, after);
    const cleared = await mapInParallel(reached, (change) =>
      this.finish(change, after(change.subject.target)),
    );
    // Where the user was told that the cluster cannot be read, only the exit code is left to go by.
    const trusted = this.subjects.filter(
      (subject) => attempt.succeeded && subject.seen.problem && after(subject.target).problem,
    );
    for (const subject of this.subjects) context.expected.set(subject.id, after(subject.target));
    return cleared.filter(Boolean).length + trusted.length === step.changes.length;
  }

  private async check(): Promise<string | undefined> {
    const { host, prepared, stopped, log } = this.context;
    const { step } = this;
    const guards = host.guards();
    if (guards.readOnly) return 'Read-only mode was turned on.';
    for (const { subject, goal } of step.changes)
      if (isRemoval(goal)) refuseNeverDestroy(subject, guards);
    if (!this.isIdle()) {
      const [listing] = await Promise.all([
        step.action.kind === 'helmfile'
          ? checkListing(prepared, step.action, this.concurrency, stopped)
          : undefined,
        this.recordObjects(),
      ]);
      for (const line of listing?.output?.split('\n') ?? [])
        log.add({ step, text: withoutControls(line) });
      if (listing?.objection) return listing.objection;
      this.lacksSequential = listing?.lacksSequential ?? false;
    }
    const misplaced = await checkTargetsUnchanged(host, prepared, step);
    return misplaced ?? this.checkRecords(await observe(host.clusters, this.targets()));
  }

  private checkRecords(observed: Observed): string | undefined {
    for (const { subject, goal } of this.step.changes) {
      const [before, now] = [this.expectedOf(subject), observed(subject.target)];
      if (now.problem && !before.problem) return `The cluster could not be asked. ${now.problem}`;
      const harmless = goal !== 'deployed' && hasReached(goal, before, now);
      if (!before.problem && !isSameRecord(before, now) && !harmless) {
        return `${nameOf(subject)} has changed since you confirmed, and is now ${describeRecord(now)}.`;
      }
      // Otherwise the earlier one stays: a write to the record must carry the version that the user saw.
      if (before.problem || harmless) this.context.expected.set(subject.id, now);
    }
    return undefined;
  }

  /** Whether the goal holds already. A sync always runs, since its hooks do. */
  private isIdle(): boolean {
    const { action, changes } = this.step;
    if (action.kind === 'helmfile' && action.verb === 'sync') return false;
    return changes.every(({ subject, goal }) => {
      const seen = this.expectedOf(subject);
      return !seen.problem && hasReached(goal, seen, seen);
    });
  }

  private async recordObjects(): Promise<void> {
    const removed = this.step.changes.filter(({ goal }) => isRemoval(goal));
    await mapInParallel(removed, async ({ subject }) => {
      this.inventories.set(
        subject,
        await takeInventory(this.context.host.clusters, subject.target),
      );
    });
  }

  private async act(keeper: Keeper): Promise<Attempt> {
    const { context, step } = this;
    const serial = this.concurrency === 1;
    const planned = commandOf(context.prepared, step, this.concurrency);
    if (!planned) {
      const problem = await this.writeRecords().then(() => undefined, messageOf);
      return { transcript: new Transcript(), succeeded: !problem, problem, serial };
    }
    const command = this.lacksSequential ? withoutFlag(planned, sequentialFlag) : planned;
    this.process = new StepProcess(context, step, keeper, command);
    const { code, problem, survivors } = await this.process.exit;
    context.processesChanged();
    if (survivors.length > 0) {
      context.log.add({ step, text: `Still running after the step: ${listed(survivors)}.` });
    }
    return { transcript: this.process.transcript, succeeded: code === 0, problem, serial };
  }

  private async writeRecords(): Promise<void> {
    const { records } = this.context.host.clusters;
    for (const subject of this.subjects) {
      const { target } = subject;
      const { record } = this.expectedOf(subject);
      if (!record) throw new Error('It has no record any more.');
      if (this.step.action.kind === 'mark-failed') {
        await records.setStatus(target, record, 'failed', `Marked failed; it was ${record.status}`);
        continue;
      }
      // The newest goes last: were this cut short, the release would show as it did before.
      const older = (await records.revisions(target)).filter(
        (one) => one.revision < record.revision,
      );
      for (const revision of [...older, record]) await records.delete(target, revision);
    }
  }

  /** Reports a success, after looking for leftovers. False if something has yet to go. */
  private async finish({ subject, goal }: Change, now: Observation): Promise<boolean> {
    const { context } = this;
    const inventory = this.inventories.get(subject);
    if (!inventory) {
      context.report(subject, { phase: 'done', detail: describeSuccess(goal, now) });
      return true;
    }
    if (isSameRecord(this.expectedOf(subject), now)) {
      this.reportIdle({ subject, goal });
      return true;
    }
    const leftovers = await awaitRemoval(context.host.clusters, subject.target, inventory.items, {
      seconds: goal === 'gone' ? context.host.verifyTimeout() : 0,
      signal: context.interrupted,
      waiting: (going) => {
        const awaited = going.length > 0 ? `${listed(going.map(labelOf), 3)} to go` : 'the cluster';
        context.report(subject, {
          phase: 'running',
          detail: `waiting for ${awaited}`,
          isHeldUp: true,
        });
      },
    });
    const detail = describeSuccess(goal, now);
    context.report(subject, {
      phase: 'done',
      detail,
      leftovers,
      unverified: inventory.unchecked[0],
    });
    return !leftovers.some(isGoing);
  }

  private reportIdle({ subject, goal }: Change): void {
    const seen = this.expectedOf(subject);
    const detail = seen.record ? `already ${describeSuccess(goal, seen)}` : 'was not installed';
    this.context.report(subject, { phase: 'done', detail });
  }

  private announce(detail: string): void {
    const phase = this.subjects.length > 1 ? 'waiting' : 'running';
    for (const subject of this.subjects) this.context.report(subject, { phase, detail });
  }

  private expectedOf({ id, seen }: Subject): Observation {
    return this.context.expected.get(id) ?? seen;
  }

  private targets() {
    return this.subjects.map(({ target }) => target);
  }
}
