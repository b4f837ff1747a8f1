import type { Release } from '../../../../common/src/protocol';
import { targetKey } from '../../cluster/keys';
import {
  changesOf,
  isRemoval,
  PlanRefusal,
  type Intent,
  type Plan,
  type Step,
  type Subject,
} from '../plan';
import { draftDestroy } from './destroy';
import type { Draft } from './draft';
import { refuseShielded } from './guards';
import { refuseRedirected, refuseStrayRelease } from './helm-defaults';
import { Needs } from './needs';
import { draftOrders } from './orders';
import { draftSync } from './sync';
import {
  distinct,
  idOf,
  isInstalled,
  loadFailureOf,
  noLongerDeclared,
  unresolved,
  type World,
} from './world';

/** Pure. Throws a `PlanRefusal` where no steps do exactly what was asked, within the guards. */
export function makePlan(intent: Intent, world: World): Plan {
  const { deployment, context } = world;
  const { steps, notes } = draft(intent, world);
  if (steps.length === 0) throw new PlanRefusal(['There is nothing to do.', ...notes].join(' '));
  const subjects = distinct(changesOf({ steps }).map(({ subject }) => subject));
  for (const subject of subjects) refuseRedirected(subject, deployment);
  const byHelmfile = steps.filter(({ action }) => action.kind === 'helmfile');
  for (const { subject, goal } of changesOf({ steps: byHelmfile })) {
    if (isRemoval(goal)) refuseStrayRelease(subject, deployment);
  }
  refuseGuardedRemovals(world, steps);
  const dependents = dependentsLeft(world, steps);
  return { intent, deployment, context, steps, subjects, dependents, notes };
}

function draft(intent: Intent, world: World): Draft {
  const { gaps, releases } = world.deployment;
  const failure = loadFailureOf(world.deployment);
  if (failure) throw new PlanRefusal(failure);
  // An order names its release outright. Only a guard needs the labels that a gap may hide.
  const isOrder = 'orders' in intent;
  if (gaps[0] && (!isOrder || world.guards.neverDestroy.length > 0)) {
    throw unresolved('Not every release is', gaps[0]);
  }
  if (isOrder) return draftOrders(world, intent.orders, intent.options);
  const keys = new Set(intent.keys);
  const chosen = releases.filter(({ key }) => keys.has(key));
  if (chosen.length < keys.size) throw new PlanRefusal(noLongerDeclared);
  return (intent.operation === 'sync' ? draftSync : draftDestroy)(world, chosen, intent.options);
}

/** Whichever way a removal got into the plan, the labels of every declaration of it count. */
function refuseGuardedRemovals(world: World, steps: Step[]): void {
  const removed = new Map(
    changesOf({ steps })
      .filter(({ goal }) => isRemoval(goal))
      .map(({ subject }) => [subject.id, subject]),
  );
  for (const subject of removed.values()) refuseShielded(subject, world.guards);
  for (const release of world.deployment.releases) {
    const subject = removed.get(idOf(world, release) ?? '');
    if (subject) refuseShielded({ ...subject, release }, world.guards);
  }
}

function dependentsLeft(world: World, steps: Step[]): Subject[] {
  const lastChanges = new Map(changesOf({ steps }).map((change) => [change.subject.id, change]));
  const removed = [...lastChanges.values()].filter(({ goal }) => goal === 'gone');
  const removedIds = new Set(removed.map(({ subject }) => subject.id));
  const mayBeInstalled = (subject: Subject) => isInstalled(subject) || !!subject.seen.problem;
  const releases = removed.flatMap(({ subject }): Release[] =>
    subject.release && mayBeInstalled(subject) ? [subject.release] : [],
  );
  const dependents = [...new Needs(world.deployment).dependents(releases)].flatMap((release) => {
    const target = world.targets.get(release.key)?.target;
    return target ? [{ id: targetKey(target), target, release, seen: world.observe(target) }] : [];
  });
  return distinct(dependents).filter((one) => mayBeInstalled(one) && !removedIds.has(one.id));
}
