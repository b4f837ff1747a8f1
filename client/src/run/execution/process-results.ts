// What the end of a helmfile process means for the releases of its step: for those whose hooks
// failed, and for those for which it never called Helm.
import { listed } from '../../../../common/src/wording';
import { hasHook } from '../../plan/model/hooks';
import { describeRecord, isSameRecord } from '../../plan/model/observe';
import { isRemoval, nameOf } from '../../plan/model/plan';
import type { HelmfileFailure } from '../../programs/failure';
import { changedFileObjection, hasReached } from './admission';
import type { ChangeRun } from './change-run';
import type { RunContext } from './context';
import type { HelmfileProcess } from './helmfile-process';
import type { Progress } from './progress';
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
  if (!context.surroundings.gate) await finishUngated(context, runs, succeeded, problem);

  for (const run of runs.filter(({ stage }) => stage === 'waiting')) {
    const refusal = process.strays.get(run.change);
    if (refusal) run.fail(refusal);
  }
  const unblamed = failures.flatMap((failure) => blame(context, runs, process, failure) ?? []);

  const cause = causeAmong(context, runs);
  const untouched = runs.filter(({ stage }) => stage === 'waiting');
  const ownReason = succeeded ? 'helmfile ended without calling Helm for it' : problem;
  await finishUntouched(context, untouched, succeeded, cause ?? ownReason);

  const isExplained = !cause && inPhase(context, untouched, 'not-started').length > 0;
  const isUnexplained =
    !succeeded && !wasEnded && inPhase(context, runs, 'done').length === runs.length;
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

/** Fails the releases that one of helmfile's reports is about. If it is about none, its reason is given. */
function blame(
  context: RunContext,
  runs: ChangeRun[],
  process: HelmfileProcess,
  failure: HelmfileFailure,
): string | undefined {
  const reason = process.output.reasonFor(failure);
  // helmfile blames a release by its name alone. Of several with one name, only one with hooks can have a hook fail.
  const blamed = runs.filter(
    ({ subject }) =>
      subject.target.name === failure.release &&
      (failure.culprit !== 'hook' || subject.release?.hooks.length),
  );
  const isOurAnswer =
    failure.culprit === 'helm' &&
    (context.status.leftPlan ||
      process.hasFailedDiff ||
      blamed.some(({ change }) => process.called.has(change)));
  if (isOurAnswer) return undefined;
  context.print(
    blamed.map(({ subject }) => subject),
    `Error: ${reason}`,
  );
  for (const run of blamed) {
    const { phase, detail } = context.status.progressOf(run.subject);
    if (run.stage === 'waiting' && !context.stopped.aborted) run.fail(reason);
    else if (phase === 'done') run.fail(`${reason}\nBefore that, it was ${detail}.`);
  }
  return blamed.length === 0 ? reason : undefined;
}

/** Why helmfile did not go on, where a release of the step is the cause. */
function causeAmong(context: RunContext, runs: ChangeRun[]): string | undefined {
  const namesIn = (phase: Progress['phase']) =>
    listed(
      inPhase(context, runs, phase).map(({ subject }) => nameOf(subject)),
      3,
    );
  const [failed, refused] = [namesIn('failed'), namesIn('not-started')];
  if (failed) return `helmfile stopped after ${failed} failed`;
  return refused ? `helmfile stopped, since ${refused} did not start` : undefined;
}

/** Gives a result to the releases for which helmfile never called Helm. */
async function finishUntouched(
  context: RunContext,
  runs: ChangeRun[],
  succeeded: boolean,
  reason: string,
): Promise<void> {
  const observed = await context.observe(runs.map(({ subject }) => subject.target));
  for (const run of runs) {
    const { subject, change, before } = run;
    const now = observed(subject.target);
    if (!succeeded) context.giveUpIfUnreachable(subject.target, now);
    const isReached = now.problem ? succeeded : hasReached(change.goal, before, now);
    if (isRemoval(change.goal) && isReached) {
      if (!now.problem) context.expected.set(subject.id, now);
      run.leaveAsItIs();
      continue;
    }
    const why = context.stopped.aborted
      ? context.stopReason
      : (changedFileObjection(context, change) ?? reason);
    const isMoved = !now.problem && !before.problem && !isSameRecord(before, now);
    run.leaveOut(
      isMoved ? `${why}\nIt was changed by someone else, and is now ${describeRecord(now)}.` : why,
    );
  }
}

function inPhase({ status }: RunContext, runs: ChangeRun[], phase: Progress['phase']) {
  return runs.filter(({ subject }) => status.progressOf(subject).phase === phase);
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
    const isAsBefore = !now.problem && isSameRecord(run.before, now);
    const isApplied = context.plan.intent.operation === 'apply' && run.change.goal === 'deployed';
    if (succeeded && isApplied && isAsBefore && now.record) return run.leaveAsNoDifferent();
    // The record tells whose tests ran, and whose failed.
    const tests = (run.change.goal === 'tested' && (await run.tests())) || [];
    const hasPassed = tests.length > 0 && tests.every(({ outcome }) => outcome === 'passed');
    const wasTested = tests.some(({ outcome }) => outcome !== 'not run');
    if (!succeeded && run.change.goal === 'deployed' && hasReached('deployed', run.before, now)) {
      const detail = `It is ${describeRecord(now)}, but helmfile failed, so that may be someone else's work. ${problem}`;
      return run.end({ phase: 'unchecked', detail }, false);
    }
    if (!succeeded && isAsBefore && !wasTested && runs.length > 1) {
      run.stage = 'waiting';
      return;
    }
    return run.finish({ code: succeeded || hasPassed ? 0 : 1, problem, stdout: '', stderr: '' });
  });
  await Promise.all(finishing);
}
