// Carries out one step of a plan: by helmfile through the gate, by Helm itself, or by a write to
// Helm's records.
import { hookContextOf } from '../../plan/model/hooks';
import { Needs } from '../../plan/model/needs';
import { isRemoval, nameOf, pacesItself, type Change, type Step } from '../../plan/model/plan';
import { describeCommand } from '../../plan/shell-line';
import { commandOf, type HelmfileAction } from '../../plan/step-commands';
import type { Command } from '../../programs/command';
import { messageOf } from '../../util/untyped';
import { longestOutput } from '../gate/gate-call';
import { changedFileObjection, objectionTo } from './admission';
import { ChangeRun } from './change-run';
import type { RunContext } from './context';
import { HelmfileProcess } from './helmfile-process';
import { checkListing, decrypts } from './listing';
import { concludeProcess } from './process-results';
import type { SharedDestroys } from './shared-destroys';
import { Supervised } from './supervised';
import { reportWhileQuiet } from './waiting';

export class StepRun {
  private readonly runs: ChangeRun[];
  private readonly pacesItself: boolean;

  constructor(
    private readonly context: RunContext,
    private readonly step: Step,
    private readonly shared: SharedDestroys,
  ) {
    this.runs = step.changes.map((change) => new ChangeRun(context, change));
    this.pacesItself = pacesItself(step);
  }

  /**
   * Gives whether the steps that need this one may go ahead. `slots` is how many releases it may
   * change at once, or 0 for any number. `vacate` is called once Helm is done.
   */
  async run(slots: number, vacate: () => void): Promise<boolean> {
    const { context, runs } = this;
    try {
      // The gate holds a sync to a limit that was lowered, and so can let it be raised again.
      const ownLimit = context.surroundings.gate ? context.order.limit : context.status.limit;
      await this.act(this.pacesItself ? ownLimit : slots);
    } catch (error) {
      for (const run of runs) {
        if (run.stage === 'waiting') run.leaveOut(messageOf(error));
        else if (run.stage !== 'ended')
          run.end(
            { phase: 'unchecked', detail: `The step ended unexpectedly: ${messageOf(error)}` },
            false,
          );
      }
    }
    vacate();
    const cleared = await Promise.all(runs.map((run) => run.cleared));
    // A hook can fail a release after its change was done.
    return (
      cleared.every(Boolean) &&
      runs.every(({ subject }) => context.status.progressOf(subject).phase !== 'failed')
    );
  }

  private async act(concurrency: number): Promise<void> {
    const { context, step, runs } = this;
    this.announce('checking the targets');
    // The gate checks each change again. These first checks keep hooks from running in vain.
    const stale = step.changes.map((change) => changedFileObjection(context, change));
    const objection =
      (await objectionTo(context, step.changes)) ?? (stale.every(Boolean) ? stale[0] : undefined);
    if (objection) return runs.forEach((run) => run.leaveOut(objection));
    // A sync always runs, since its hooks do.
    if (!this.pacesItself && runs.every((run) => run.isIdle))
      return runs.forEach((run) => run.leaveAsItIs());

    const [first] = runs as [ChangeRun];
    if (await this.shared.run(step, first)) return;
    const planned = commandOf(context.order.prepared, step, concurrency);
    const held = await context.heldTo(hookContextOf(context.plan, step));
    const command = planned && { ...planned, env: { ...planned.env, ...held } };
    if (command && step.action.kind === 'helmfile')
      return this.runHelmfile(command, step.action, concurrency, held);
    if (await first.admit()) return;
    const result = await (command ? this.runHelm(command) : this.writeRecords(first));
    void first.finish(result);
  }

  private async runHelmfile(
    command: Command,
    action: HelmfileAction,
    concurrency: number,
    held: Record<string, string>,
  ): Promise<void> {
    const { context, step, runs } = this;
    const { gate } = context.surroundings;
    // The gate would refuse a stranger, but only after its hooks. For one uninstall, that is not
    // worth loading the state twice, unless there are secrets to learn that a hook could print.
    const isOneUninstall = !this.pacesItself && action.address.reached.length === 1;
    if (!gate || decrypts(context.plan.deployment) || !isOneUninstall) {
      const listing = await checkListing(
        context.order.prepared,
        action,
        concurrency,
        { signal: context.stopped, secrets: context.secrets },
        held,
      );
      if (listing.output)
        context.print(
          runs.map(({ subject }) => subject),
          listing.output,
        );
      if (listing.objection && !context.stopped.aborted) throw new Error(listing.objection);
    }
    // Without a gate, the start of the process is the last moment at which anything can be checked.
    for (const run of gate ? [] : runs) {
      const objection = await run.admit();
      if (objection) return runs.forEach((other) => other.leaveOut(objection));
    }
    if (context.stopped.aborted) return runs.forEach((run) => run.leaveOut(context.stopReason));

    if (gate) this.announce(runs.length > 1 ? 'for helmfile to reach it' : '');
    const process = new HelmfileProcess(
      context,
      command,
      step.changes,
      (change) => this.turnOf(change),
      action.verb === 'apply' ? runs : [],
    );
    const next = () =>
      process.busy > 0 ? undefined : runs.find(({ stage }) => stage === 'waiting')?.subject;
    const stopLooking = reportWhileQuiet(context, next, () => process.describeChildren());
    const exit = await process.exit;
    stopLooking();
    await concludeProcess(context, runs, process, exit);
  }

  /** A call waits for the objects of uninstalled dependents to go, and then for room under the limit. */
  private async turnOf(change: Change): Promise<ChangeRun | string> {
    const { context, runs } = this;
    const run = runs.find((one) => one.change === change)!;
    // helmfile calls Helm once for each declaration, and two files can declare one release.
    if (run.stage !== 'waiting' && !(await run.cleared))
      return 'an earlier call for this release did not succeed';
    const { release } = run.subject;
    const dependents =
      isRemoval(change.goal) && release
        ? new Needs(context.plan.deployment).dependents([release])
        : undefined;
    for (const other of runs) {
      const isAwaited =
        other.stage !== 'waiting' &&
        isRemoval(other.change.goal) &&
        other.subject.release &&
        dependents?.has(other.subject.release);
      if (!isAwaited || (await other.cleared)) continue;
      const reason = `held back, since ${nameOf(other.subject)} is not gone`;
      run.leaveOut(reason);
      return reason;
    }
    const isFull = () => {
      const { limit } = context.status;
      const taken = runs.filter(({ stage }) => stage === 'admitting' || stage === 'changing');
      return limit > 0 && taken.length >= limit && !context.stopped.aborted;
    };
    while (isFull()) await this.nextChange();
    run.stage = 'admitting';
    return run;
  }

  /** Resolves when a release or the limit has changed, or the run was stopped. */
  private nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const subscription = this.context.status.onDidChange(() => {
        subscription.dispose();
        resolve();
      });
    });
  }

  private async runHelm(command: Command) {
    const { context } = this;
    const subjects = this.runs.map(({ subject }) => subject);
    const output = { stdout: '', stderr: '' };
    context.print(subjects, `$ ${describeCommand(command, context.secrets.mask)}`);
    const process = new Supervised(command, (stream, text) => {
      output[stream] += text.slice(0, longestOutput - output[stream].length);
    });
    return { ...(await context.follow(process, subjects)), ...output };
  }

  private async writeRecords({ subject: { target }, before: { record } }: ChangeRun) {
    const { records } = this.context.clusters;
    const output = { stdout: '', stderr: '' };
    try {
      if (!record) throw new Error('It has no record any more.');
      if (this.step.action.kind === 'mark-failed') {
        await records.setStatus(target, record, 'failed', `Marked failed; it was ${record.status}`);
      } else {
        // The newest goes last: were this cut short, the release would show as it did before.
        const older = (await records.revisions(target)).filter(
          (one) => one.revision < record.revision,
        );
        for (const revision of [...older, record]) await records.delete(target, revision);
      }
      return { ...output, code: 0 };
    } catch (error) {
      return { ...output, code: 1, problem: messageOf(error) };
    }
  }

  /** A release that is alone in its step counts as running from the step's start. */
  private announce(detail: string): void {
    const phase = this.runs.length > 1 ? 'waiting' : 'running';
    for (const { subject } of this.runs) this.context.report(subject, { phase, detail });
  }
}
