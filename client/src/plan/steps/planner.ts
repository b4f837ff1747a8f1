// Turns a request into a plan, and applies the guards that hold for every kind of request.
import type { Release } from '../../../../common/src/protocol';
import { targetKey } from '../../cluster/model/types';
import { refuseNeverDestroy } from '../guards/guards';
import { refuseRedirected, refuseStrayRelease } from '../guards/helm-defaults';
import { Needs } from '../model/needs';
import { isInstalled } from '../model/observe';
import {
  changesOf,
  isRemoval,
  PlanRefusal,
  type Intent,
  type Plan,
  type Step,
  type Subject,
} from '../model/plan';
import { draftDestroy } from './destroy';
import type { Draft } from './draft';
import {
  distinctSubjects,
  idOf,
  loadFailureOf,
  noLongerDeclared,
  unresolved,
  type PlanInputs,
} from './inputs';
import { draftOrders } from './orders';
import { draftApply, draftSync } from './sync';
import { draftTest } from './tests';

/** A request that concerns releases in a cluster. */
export type ReleaseIntent = Exclude<Intent, { operation: 'deps' }>;

const drafters = { sync: draftSync, apply: draftApply, test: draftTest, destroy: draftDestroy };

/** This function reads nothing itself. It throws a `PlanRefusal` where no steps do exactly what was asked, within the guards. */
export function makePlan(intent: ReleaseIntent, inputs: PlanInputs): Plan {
  const { deployment, context } = inputs;
  const drafted = draft(intent, inputs);
  const { steps, notes } = drafted;
  if (steps.length === 0) throw whyNoSteps(drafted);
  const subjects = distinctSubjects(changesOf({ steps }).map(({ subject }) => subject));
  for (const subject of subjects) refuseRedirected(subject, deployment);
  const byHelmfile = steps.filter(({ action }) => action.kind === 'helmfile');
  for (const { subject, goal } of changesOf({ steps: byHelmfile })) {
    if (isRemoval(goal)) refuseStrayRelease(subject, deployment);
  }
  refuseGuardedRemovals(inputs, steps);
  const dependents = dependentsLeft(inputs, steps);
  const defaultNamespaces = Object.fromEntries(
    subjects.map(({ target }) => [target.context, inputs.defaultNamespaceOf(target.context)]),
  );
  return { intent, deployment, context, defaultNamespaces, steps, subjects, dependents, notes };
}

function draft(intent: ReleaseIntent, inputs: PlanInputs): Draft {
  const { gaps, releases } = inputs.deployment;
  const failure = loadFailureOf(inputs.deployment);
  if (failure) throw new PlanRefusal(failure);
  // An order names its release outright. Only a guard needs the labels that a gap may hide.
  const isOrder = 'orders' in intent;
  if (gaps[0] && (!isOrder || inputs.guards.neverDestroy.length > 0)) {
    throw unresolved('Not every release is', gaps[0]);
  }
  if (isOrder) return draftOrders(inputs, intent.orders, intent.options);
  const keys = new Set(intent.keys);
  const chosen = releases.filter(({ key }) => keys.has(key));
  if (chosen.length < keys.size) throw new PlanRefusal(noLongerDeclared);
  return drafters[intent.operation](inputs, chosen, intent.options);
}

/** Where a guard is the cause there was something to do, so the guard comes first. */
function whyNoSteps({ notes, guarded = [] }: Draft): PlanRefusal {
  if (guarded.length === 0) return new PlanRefusal(['There is nothing to do.', ...notes].join(' '));
  const reasons = new Set([...guarded, ...notes]);
  return new PlanRefusal([...reasons].join(' '), { setting: 'guards.neverDestroy' });
}

/** Whichever way a removal got into the plan, the labels of every declaration of it count. */
function refuseGuardedRemovals(inputs: PlanInputs, steps: Step[]): void {
  const removed = new Map(
    changesOf({ steps })
      .filter(({ goal }) => isRemoval(goal))
      .map(({ subject }) => [subject.id, subject]),
  );
  for (const subject of removed.values()) refuseNeverDestroy(subject, inputs.guards);
  for (const release of inputs.deployment.releases) {
    const subject = removed.get(idOf(inputs, release) ?? '');
    if (subject) refuseNeverDestroy({ ...subject, release }, inputs.guards);
  }
}

function dependentsLeft(inputs: PlanInputs, steps: Step[]): Subject[] {
  const lastChanges = new Map(changesOf({ steps }).map((change) => [change.subject.id, change]));
  const removed = [...lastChanges.values()].filter(({ goal }) => goal === 'gone');
  const removedIds = new Set(removed.map(({ subject }) => subject.id));
  const mayBeInstalled = (subject: Subject) => isInstalled(subject) || !!subject.seen.problem;
  const releases = removed.flatMap(({ subject }): Release[] =>
    subject.release && mayBeInstalled(subject) ? [subject.release] : [],
  );
  const dependents = [...new Needs(inputs.deployment).dependents(releases)].flatMap((release) => {
    const target = inputs.targets.get(release.key)?.target;
    return target ? [{ id: targetKey(target), target, release, seen: inputs.observe(target) }] : [];
  });
  return distinctSubjects(dependents).filter(
    (one) => mayBeInstalled(one) && !removedIds.has(one.id),
  );
}
