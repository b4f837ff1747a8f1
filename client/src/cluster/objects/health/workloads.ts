// The health of the built-in kinds that run Pods.
import { fieldAt, numberAt, textAt } from '../../../util/untyped';
import type { KubeObject } from '../../model/objects';
import { because, condition, count, isOutdated, notYetSeen, type Health } from './status';

/** How many Pods a workload asks for, and how many of them have reached each stage. */
interface Replicas {
  wanted: number;
  ready: number;
  updated: number;
  /** Ready for at least `minReadySeconds`. */
  available: number;
}

export function deploymentHealth(object: KubeObject): Health {
  const replicas = replicasOf(object);
  const summary = readyCount(replicas);
  if (fieldAt(object, 'spec', 'paused') === true) {
    const detail = 'Its Pods get no change until "kubectl rollout resume".';
    return { state: 'suspended', summary: `${summary}, paused`, detail };
  }
  const health = replicaHealth(object, replicas);
  if (health.state === 'unhealthy' || isUnseen(object)) return health;
  const stalled = condition(object, 'Progressing', 'False');
  if (stalled) return because(stalled, 'unhealthy', summary);
  const unavailable = condition(object, 'Available', 'False');
  return unavailable && health.state === 'healthy'
    ? because(unavailable, 'progressing', summary)
    : health;
}

export function replicaSetHealth(object: KubeObject): Health {
  return replicaHealth(object, { ...replicasOf(object), updated: Infinity });
}

export function statefulSetHealth(object: KubeObject): Health {
  const replicas = replicasOf(object);
  // Pods that the strategy leaves alone are not late.
  const leftAlone = updatesOnDelete(object)
    ? replicas.wanted
    : (numberAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0);
  // Older clusters do not count the available Pods of a StatefulSet.
  const available = numberAt(object, 'status', 'availableReplicas') ?? replicas.ready;
  return replicaHealth(object, { ...replicas, available, updated: replicas.updated + leftAlone });
}

export function daemonSetHealth(object: KubeObject): Health {
  const wanted = count(object, 'desiredNumberScheduled');
  return replicaHealth(object, {
    wanted,
    ready: count(object, 'numberReady'),
    updated: updatesOnDelete(object) ? wanted : count(object, 'updatedNumberScheduled'),
    available: count(object, 'numberAvailable'),
  });
}

export function jobHealth(object: KubeObject): Health {
  const failed = condition(object, 'Failed', 'True');
  if (failed) return because(failed, 'unhealthy', 'Failed');
  if (condition(object, 'Complete', 'True')) return { state: 'healthy', summary: 'Complete' };
  if (fieldAt(object, 'spec', 'suspend') === true)
    return { state: 'suspended', summary: 'Suspended' };
  const wanted = numberAt(object, 'spec', 'completions') ?? 1;
  return { state: 'progressing', summary: `${count(object, 'succeeded')}/${wanted} complete` };
}

function replicaHealth(object: KubeObject, replicas: Replicas): Health {
  const { wanted, ready, updated, available } = replicas;
  const summary = readyCount(replicas);
  // Until then its conditions are about the last version, whose failure this one may well mend.
  if (isUnseen(object)) return { state: 'progressing', summary, detail: notYetSeen };
  const refused = condition(object, 'ReplicaFailure', 'True');
  if (refused) return because(refused, 'unhealthy', summary);
  const progressing = (why: string): Health => ({
    state: 'progressing',
    summary: `${summary}, ${why}`,
  });
  if (ready < wanted) return { state: 'progressing', summary };
  if (updated < wanted) return progressing(`${updated} updated`);
  // The old Pods stay ready, and keep the count full, while their successors cannot start.
  const existing = count(object, 'replicas');
  if (existing > wanted) return progressing(existing > updated ? 'rolling out' : 'scaling down');
  if (available < wanted) return progressing(`${available} available`);
  return { state: 'healthy', summary };
}

function replicasOf(object: KubeObject): Replicas {
  return {
    wanted: numberAt(object, 'spec', 'replicas') ?? 1,
    ready: count(object, 'readyReplicas'),
    updated: count(object, 'updatedReplicas'),
    available: count(object, 'availableReplicas'),
  };
}

function readyCount({ ready, wanted }: Replicas): string {
  return `${ready}/${wanted} ready`;
}

/** These controllers always name the generation, so none means that they have seen none. */
function isUnseen(object: KubeObject): boolean {
  return isOutdated(object, count(object, 'observedGeneration'));
}

function updatesOnDelete(object: KubeObject): boolean {
  return textAt(object, 'spec', 'updateStrategy', 'type') === 'OnDelete';
}
