// Answers the calls of `helm diff upgrade` by which an apply finds out what differs.
import { helmFor } from '../../plan/step-commands';
import type { GateCall, GateQuestion } from '../gate/gate-call';
import { comparedUpgrade, explicitArguments } from '../gate/helm-call';
import type { ChangeRun } from './change-run';
import type { RunContext } from './context';
import { matchCall, withPreviewedVersion } from './planned-calls';

/** With `--detailed-exitcode`, which helmfile passes, helm-diff ends with this where something differs. */
const differs = 2;

/** `failed` means that the release has its reason, and that helmfile is about to fail for it. */
type Comparison = 'not-planned' | 'compared' | 'failed';

/**
 * The diff is made of the very upgrade that the gate would let through: in the same place, and of
 * the same version. Its output reaches only the run, which drops it. A call that is `not-planned`
 * has not been answered.
 */
export async function compare(
  context: RunContext,
  runs: ChangeRun[],
  gate: GateCall,
  { args, cwd }: GateQuestion,
): Promise<Comparison> {
  const upgrade = comparedUpgrade(args);
  const changes = runs.map(({ change }) => change);
  const match = upgrade && matchCall(context.plan, changes, upgrade);
  const run = match && 'change' in match && runs.find(({ change }) => change === match.change);
  if (!upgrade || !run) return 'not-planned';

  const { subject } = run;
  const pinned = context.stopped.aborted
    ? context.stopReason
    : withPreviewedVersion(upgrade, subject, cwd);
  if (typeof pinned === 'string') {
    run.leaveOut(pinned);
    gate.refuse(context.secrets.mask(pinned));
    return 'failed';
  }
  context.secrets.learnFromHelmCall({ args, cwd }, subject.release);
  const result = await gate.run('go', helmFor(context.order.prepared, subject), [
    'diff',
    ...explicitArguments(pinned, subject.target),
  ]);
  if (result.code === differs) return 'compared';
  if (result.code === 0) {
    // Of a release that two files declare, the first call may have had a result already.
    if (run.stage === 'waiting') run.leaveAsNoDifferent();
    return 'compared';
  }
  if (context.interrupted.aborted) run.leaveOut(context.stopReason);
  else run.fail(`helm diff: ${run.errorOf(result)}`);
  if (result.stderr.trim()) context.print([subject], result.stderr.trimEnd());
  return 'failed';
}
