// One release's change within a step: its admission, its call of Helm, and its result.
import { listed } from '../../../../common/src/wording';
import { isStuck } from '../../cluster/model/releases';
import { describeRecord, isSameRecord } from '../../plan/model/observe';
import {
  isRemoval,
  type Change,
  type Goal,
  type Observation,
  type Subject,
} from '../../plan/model/plan';
import { helmErrorIn } from '../../programs/failure';
import { deferred } from '../../util/concurrency';
import type { HelmResult } from '../gate/gate-call';
import { takeInventory, type Inventory } from '../removal/inventory';
import { isGoing, labelOf } from '../removal/leftover';
import { awaitRemoval } from '../removal/verify';
import { changedFileObjection, hasReached, objectionTo } from './admission';
import type { RunContext } from './context';
import type { Progress, TestResult } from './progress';
import { judgeTests, testsOf } from './test-results';
import { reportWhileQuiet, waitingOn } from './waiting';

/** The goals that a record's revision and status can show. */
type WrittenGoal = Exclude<Goal, 'tested'>;

export class ChangeRun {
  readonly subject: Subject;
  /** `waiting` until it is admitted or turned down, and `ended` once it has a result. */
  stage: 'waiting' | 'admitting' | 'changing' | 'checking' | 'ended' = 'waiting';
  private readonly clearing = deferred<boolean>();
  /** Whether what needs this release may go ahead. It resolves when the change has ended. */
  readonly cleared = this.clearing.promise;
  private readonly helmEnding = deferred();
  /** Resolves once Helm has no more to do for this change, which may be before its result is known. */
  readonly helmEnded = this.helmEnding.promise;
  private admittedAt = 0;
  private inventory: Inventory | undefined;
  private stopLooking: (() => void) | undefined;

  constructor(
    private readonly context: RunContext,
    readonly change: Change,
  ) {
    this.subject = change.subject;
  }

  get before(): Observation {
    return this.context.expected.get(this.subject.id) ?? this.subject.seen;
  }

  /** Whether the goal holds already, so that there is nothing to change. */
  get isIdle(): boolean {
    return !this.before.problem && hasReached(this.change.goal, this.before, this.before);
  }

  /** Gives the reason why the change must not be made. Without one, it must follow at once. */
  async admit(): Promise<string | undefined> {
    const { context, subject, change } = this;
    this.stage = 'admitting';
    // The checks come last, so that as little time as possible passes between them and Helm.
    if (isRemoval(change.goal) && !this.before.unreachable) {
      this.inventory = await takeInventory(context.clusters, subject.target, this.before.record);
    }
    const objection =
      (await objectionTo(context, [change])) ?? changedFileObjection(context, change);
    if (objection) {
      this.leaveOut(objection);
      return objection;
    }
    this.stage = 'changing';
    this.admittedAt = Date.now();
    context.report(subject, { phase: 'running', detail: '' });
    this.stopLooking = reportWhileQuiet(
      context,
      () => subject,
      async () => (await waitingOn(context.clusters, subject.target)) ?? 'Helm to end',
    );
    return undefined;
  }

  leaveOut(reason: string): void {
    this.end({ phase: 'not-started', detail: reason }, false);
  }

  /** For a release that needed no change. It does not count as one that the run changed. */
  leaveAsItIs(): void {
    const { goal } = this.change;
    const detail = this.before.record
      ? `was already ${goal === 'gone' ? 'uninstalled' : 'failed'}`
      : 'was not installed';
    this.end({ phase: 'done', detail, wasUnchanged: true }, true);
  }

  /** For a release that an apply skips. */
  leaveAsNoDifferent(): void {
    const { record } = this.before;
    const still =
      record?.status === 'failed' ? `, and is still ${describeRecord(this.before)}` : '';
    const detail = `has no difference, so it was skipped${still}`;
    this.end({ phase: 'done', detail, wasUnchanged: true }, true);
  }

  /** The release's tests, with the results that they got since it was admitted. */
  tests(): Promise<TestResult[] | undefined> {
    return testsOf(this.context, this.subject, this.admittedAt);
  }

  fail(reason: string): void {
    const { leftovers, stuck, tests } = this.context.status.progressOf(this.subject);
    this.end({ phase: 'failed', detail: reason, leftovers, stuck, tests }, false);
  }

  end(progress: Progress, isCleared: boolean): void {
    this.stopLooking?.();
    this.stage = 'ended';
    this.context.report(this.subject, progress);
    this.helmEnding.resolve();
    this.clearing.resolve(isCleared);
  }

  /** Judges by what our own call did, as far as the cluster confirms it. */
  async finish(result: HelmResult): Promise<void> {
    const { context, subject, before } = this;
    const { goal } = this.change;
    this.stopLooking?.();
    this.stage = 'checking';
    this.helmEnding.resolve();
    const now = (await context.observe([subject.target]))(subject.target);
    context.expected.set(subject.id, now);
    const tests = goal === 'tested' && !now.problem ? await this.tests() : undefined;
    await this.printOutput(result, now);

    const succeeded = result.code === 0;
    const error = this.errorOf(result);
    if (now.problem) {
      const claim = succeeded ? 'Helm reported success' : `Helm failed (${error})`;
      const detail = `${claim}, and the cluster could not be asked. ${now.problem}`;
      // Where the user was told that the cluster cannot be read, only the exit code is left to go by.
      const isTrusted = succeeded && !!subject.seen.problem;
      if (!isTrusted) context.giveUpIfUnreachable(subject.target, now);
      return this.end({ phase: 'unchecked', detail }, isTrusted);
    }

    if (goal === 'tested') {
      const progress = judgeTests(tests, succeeded ? undefined : error);
      return this.end(progress, progress.phase === 'done');
    }

    const stuck = now.record && isStuck(now.record.status) ? now.record.status : undefined;
    const byOthers = `changed by someone else, and is now ${describeRecord(now)}`;
    if (goal === 'deployed' && succeeded) {
      const printed = /^REVISION: (\d+)$/m.exec(result.stdout)?.[1];
      const ours = Number(printed ?? (before.record?.revision ?? 0) + 1);
      // A later revision does not undo that ours was written, but the user must hear of it.
      if (printed && (now.record?.revision ?? Infinity) > ours) {
        const detail = `deployed at revision ${ours}, but since ${byOthers}`;
        return this.end({ phase: 'done', detail, wasOvertaken: true }, true);
      }
      if (!before.problem && now.record && now.record.revision > ours) {
        return this.end(
          { phase: 'unchecked', detail: `Helm reported success, but it was also ${byOthers}.` },
          false,
        );
      }
    }
    // An uninstall that waits for a finalizer fails although it has removed the release.
    const isRemovedByUs = isRemoval(goal) && !/release: not found/.test(error);
    if (hasReached(goal, before, now) && (succeeded || isRemovedByUs))
      return this.succeed(goal, now);

    if (succeeded) {
      const detail = `Helm reported success, but in ${subject.target.context} it is ${describeRecord(now)}.`;
      return this.end({ phase: 'failed', detail, stuck }, false);
    }
    // With `atomic`, a failed call of ours ends in a deployed rollback.
    const isOthers = hasReached(goal, before, now) && !before.problem && !/rolled back/.test(error);
    const spared =
      context.stopped.aborted && result.code === undefined && isSameRecord(before, now);
    if (spared) return this.leaveOut(context.stopReason);
    this.end(
      { phase: 'failed', detail: isOthers ? `${error}\nIt was ${byOthers}.` : error, stuck },
      false,
    );
  }

  /** Reports a success, after looking for leftovers. */
  private async succeed(goal: WrittenGoal, now: Observation): Promise<void> {
    const { context, subject, inventory } = this;
    const detail = describeSuccess(goal, now);
    if (!inventory) return this.end({ phase: 'done', detail }, true);
    const leftovers = await awaitRemoval(context.clusters, subject.target, inventory.items, {
      seconds: goal === 'gone' ? context.order.verifyTimeout : 0,
      signal: context.interrupted,
      waiting: (found) => {
        const going = found.filter(isGoing);
        const awaited = going.length > 0 ? `${listed(going.map(labelOf), 3)} to go` : 'the cluster';
        context.report(subject, {
          phase: 'running',
          detail: `waiting for ${awaited}`,
          isHeldUp: true,
          leftovers: found,
        });
      },
    });
    const unverified = inventory.unchecked[0];
    this.end({ phase: 'done', detail, leftovers, unverified }, !leftovers.some(isGoing));
  }

  /** The record tells which values of the chart's Secrets must be masked, as in its notes. */
  private async printOutput({ stdout, stderr }: HelmResult, now: Observation): Promise<void> {
    const { context, subject } = this;
    if (this.change.goal === 'deployed' && now.record) {
      const record = await context.clusters.records
        .read(subject.target, now.record.revision)
        .catch(() => undefined);
      if (record?.payload) context.secrets.learnFromRecord(record.payload, subject.release);
    }
    for (const text of [stdout, stderr]) if (text.trim()) context.print([subject], text.trimEnd());
  }

  errorOf({ code, problem, stderr }: HelmResult): string {
    const said = helmErrorIn(stderr);
    if (this.context.interrupted.aborted && !said) return 'It was interrupted.';
    return said || problem || stderr.trim() || `Helm ended with code ${code}.`;
  }
}

function describeSuccess(goal: WrittenGoal, { record }: Observation): string {
  switch (goal) {
    case 'deployed':
      return `deployed at revision ${record?.revision}`;
    case 'gone':
      return record ? 'uninstalled; its history is kept' : 'destroyed';
    case 'marked-failed':
      return 'marked failed';
    case 'forgotten':
      return 'its records are deleted';
  }
}
