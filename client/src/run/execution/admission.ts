// The checks that a change must pass at the moment at which it is made.
import { relative } from 'node:path';
import { refuseNeverDestroy } from '../../plan/guards/guards';
import { describeRecord, isSameRecord } from '../../plan/model/observe';
import { isRemoval, nameOf, type Change, type Goal, type Observation } from '../../plan/model/plan';
import { messageOf } from '../../util/untyped';
import type { RunContext } from './context';

/** Why one of these changes must not be made now, if there is a reason. */
export async function objectionTo(
  context: RunContext,
  changes: Change[],
): Promise<string | undefined> {
  const objection = await check(context, changes).catch(messageOf);
  return context.stopped.aborted ? context.stopReason : objection;
}

/** Whether the cluster shows what a change was for. That alone does not tell who brought it about. */
export function hasReached(goal: Goal, before: Observation, { record }: Observation): boolean {
  switch (goal) {
    case 'deployed':
      return record?.status === 'deployed' && record.uid !== before.record?.uid;
    // A test leaves the revision and its status as they were.
    case 'tested':
      return false;
    case 'gone':
      return record === undefined || record.status === 'uninstalled';
    case 'marked-failed':
      return record?.status === 'failed';
    case 'forgotten':
      return record === undefined;
  }
}

export function changedFileObjection(
  { files, plan }: RunContext,
  change: Change,
): string | undefined {
  const file = files.changedFor(change);
  return file && `${relative(plan.deployment.cwd, file)} has changed since you confirmed.`;
}

async function check(context: RunContext, changes: Change[]): Promise<string | undefined> {
  const { clusters, abandoned, expected, stopped } = context;
  if (stopped.aborted) return undefined;
  const guards = await context.surroundings.guards();
  if (guards.readOnly) return 'Read-only mode was turned on.';
  clusters.reload();
  for (const { subject, goal } of changes) {
    const { target } = subject;
    if (isRemoval(goal)) refuseNeverDestroy(subject, guards);
    if (
      clusters.resolve({ ...target, kubeContext: target.context }).target?.server !== target.server
    ) {
      return `The context ${target.context} has changed in the kubeconfig since you confirmed.`;
    }
    if (abandoned.has(target.server)) return abandoned.get(target.server);
  }

  const observed = await context.observe(changes.map(({ subject }) => subject.target));
  for (const { subject, goal } of changes) {
    const [before, now] = [expected.get(subject.id) ?? subject.seen, observed(subject.target)];
    if (now.problem && !before.problem) return context.giveUpIfUnreachable(subject.target, now);
    const isHarmless = goal !== 'deployed' && hasReached(goal, before, now);
    if (!before.problem && !isSameRecord(before, now) && !isHarmless) {
      return `${nameOf(subject)} was changed by someone else since you confirmed, and is now ${describeRecord(now)}.`;
    }
    // Otherwise the earlier one stays: a write to the record must carry the version that the user saw.
    if (before.problem || isHarmless) expected.set(subject.id, now);
  }
  return undefined;
}
