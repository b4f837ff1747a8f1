// What the end of a helmfile process means for the releases of its step: for those whose hooks
// failed, and for those for which it never called Helm.
import { listed } from '../../../../common/src/wording';
import { hasHook } from '../../plan/model/hooks';
import { describeRecord, isSameRecord } from '../../plan/model/observe';
import { nameOf } from '../../plan/model/plan';
import { changedFileObjection, hasReached } from './admission';
import type { ChangeRun } from './change-run';
import type { RunContext } from './context';
import type { HelmfileProcess } from './helmfile-process';
import type { Exit } from './supervised';

export async function concludeProcess(
  context: RunContext,
  runs: ChangeRun[],
  process: HelmfileProcess,
  exit: Exit,
): Promise<void> {
  const { output, wasEnded } = process;
  const succeeded = exit.code === 0;
  const failures = succeeded || wasEnded ? [] : output.failures;
  const problem = exit.problem ?? output.reasonFor(failures.at(-1));
  const phaseOf = ({ subject }: ChangeRun) => context.status.progressOf(subject).phase;
  if (!context.surroundings.gate) await finishUngated(context, runs, succeeded, problem);

  for (const run of runs.filter(({ stage }) => stage === 'waiting')) {
    const refusal = process.strays.get(run.change);
    if (refusal) run.fail(refusal);
  }

  const unblamed: string[] = [];
  for (const failure of failures) {
    const reason = output.reasonFor(failure);
    // helmfile blames a release by its name alone. Of several with one name, only one with hooks can have a hook fail.
    const blamed = runs.filter(
      ({ subject }) =>
        subject.target.name === failure.release &&
        (failure.culprit !== 'hook' || subject.release?.hooks.length),
    );
    const isOurAnswer =
      failure.culprit === 'helm' &&
      (context.status.leftPlan || blamed.some(({ change }) => process.called.has(change)));
    if (isOurAnswer) continue;
    context.print(
      blamed.map(({ subject }) => subject),
      `Error: ${reason}`,
    );
    if (blamed.length === 0) unblamed.push(reason);
    for (const run of blamed) {
      const { phase, detail } = context.status.progressOf(run.subject);
      if (run.stage === 'waiting' && !context.stopped.aborted) run.fail(reason);
      else if (phase === 'done') run.fail(`${reason}\nBefore that, it was ${detail}.`);
    }
  }

  const failed = runs
    .filter((run) => phaseOf(run) === 'failed')
    .map(({ subject }) => nameOf(subject));
  const refused = runs
    .filter((run) => phaseOf(run) === 'not-started')
    .map(({ subject }) => nameOf(subject));
  const untouched = runs.filter(({ stage }) => stage === 'waiting');
  const observed = await context.observe(untouched.map(({ subject }) => subject.target));
  for (const run of untouched) {
    const { subject, change, before } = run;
    const now = observed(subject.target);
    if (!succeeded) context.giveUpIfUnreachable(subject.target, now);
    if (
      change.goal !== 'deployed' &&
      (now.problem ? succeeded : hasReached(change.goal, before, now))
    ) {
      if (!now.problem) context.expected.set(subject.id, now);
      run.leaveAsItIs();
    } else {
      const why = context.stopped.aborted
        ? context.stopReason
        : (changedFileObjection(context, change) ??
          (failed.length > 0 ? `helmfile stopped after ${listed(failed, 3)} failed` : undefined) ??
          (refused.length > 0
            ? `helmfile stopped, since ${listed(refused, 3)} did not start`
            : undefined) ??
          (succeeded ? 'helmfile ended without calling Helm for it' : problem));
      const isMoved = !now.problem && !before.problem && !isSameRecord(before, now);
      run.leaveOut(
        isMoved
          ? `${why}\nIt was changed by someone else, and is now ${describeRecord(now)}.`
          : why,
      );
    }
  }

  const isExplained =
    untouched.some((run) => phaseOf(run) === 'not-started') && failed.length + refused.length === 0;
  const isUnexplained = !succeeded && !wasEnded && runs.every((run) => phaseOf(run) === 'done');
  if (!context.stopped.aborted && !isExplained) {
    for (const reason of unblamed.length === 0 && isUnexplained ? [problem] : unblamed)
      context.reportProblem(reason);
  }
  if (wasEnded && context.plan.deployment.states.some((state) => hasHook(state, 'cleanup'))) {
    context.reportProblem(
      "helmfile was ended so that no further release's hooks would run. The state's cleanup hook has not run.",
    );
  }
}

/**
 * Without a gate, only helmfile's exit code tells of our calls. After a failure, a record that has
 * moved on may be ours or someone else's.
 */
async function finishUngated(
  context: RunContext,
  runs: ChangeRun[],
  succeeded: boolean,
  problem: string,
): Promise<void> {
  const observed = await context.observe(runs.map(({ subject }) => subject.target));
  const finishing = runs.map(async (run) => {
    const now = observed(run.subject.target);
    if (run.isIdle) return run.leaveAsItIs();
    if (!succeeded && run.change.goal === 'deployed' && hasReached('deployed', run.before, now)) {
      const detail = `It is ${describeRecord(now)}, but helmfile failed, so that may be someone else's work. ${problem}`;
      return run.end({ phase: 'unchecked', detail }, false);
    }
    if (!succeeded && !now.problem && isSameRecord(run.before, now) && runs.length > 1) {
      run.stage = 'waiting';
      return;
    }
    return run.finish({ code: succeeded ? 0 : 1, problem, stdout: '', stderr: '' });
  });
  await Promise.all(finishing);
}
