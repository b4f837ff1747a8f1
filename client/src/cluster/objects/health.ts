// Whether an object is doing its job, from what its controller reports.
import { counted } from '../../../../common/src/wording';
import { fieldAt, listAt, numberAt, textAt } from '../../util/untyped';
import { groupOf, type KubeObject } from '../model/objects';

export interface Health {
  /** `present` is for an object that reports nothing: it exists, and no more is known. */
  state: 'healthy' | 'present' | 'progressing' | 'unknown' | 'unhealthy' | 'missing';
  /** A few words, such as `2/3 ready` or `CrashLoopBackOff`. */
  summary: string;
  /** The cluster's own explanation. */
  detail?: string;
}

const healthByKind: Partial<Record<string, (object: KubeObject) => Health>> = {
  'apps/Deployment': deploymentHealth,
  'apps/StatefulSet': statefulSetHealth,
  'apps/ReplicaSet': (object) =>
    replicaHealth(object, wantedReplicas(object), count(object, 'readyReplicas')),
  'apps/DaemonSet': daemonSetHealth,
  'batch/Job': jobHealth,
  '/Pod': podHealth,
  '/PersistentVolumeClaim': claimHealth,
  '/Service': serviceHealth,
};

export function healthOf(object: KubeObject): Health {
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  if (deletionTimestamp) {
    const detail = finalizers.length > 0 ? `Held by ${finalizers.join(', ')}.` : undefined;
    return { state: 'progressing', summary: 'Terminating', detail };
  }
  return (healthByKind[kindKey(object)] ?? conditionHealth)(object);
}

/** False for built-in kinds of which metadata says all that `healthOf` can use. */
export function reportsHealth(object: { apiVersion: string; kind: string }): boolean {
  const builtIn =
    /^(|apps|batch|policy|autoscaling|(rbac\.authorization|networking|apiextensions|admissionregistration|storage|scheduling)\.k8s\.io)$/;
  return kindKey(object) in healthByKind || !builtIn.test(groupOf(object.apiVersion));
}

export function kindKey({ apiVersion, kind }: { apiVersion: string; kind: string }): string {
  return `${groupOf(apiVersion)}/${kind}`;
}

function deploymentHealth(object: KubeObject): Health {
  const wanted = wantedReplicas(object);
  const health = replicaHealth(
    object,
    wanted,
    count(object, 'readyReplicas'),
    count(object, 'updatedReplicas'),
  );
  const stalled = condition(object, 'Progressing', 'False');
  if (stalled && health.state !== 'unhealthy') return failing(health.summary, stalled);
  // The old Pods stay ready, and keep the count full, while their successors cannot start.
  const oldPodsRemain = count(object, 'replicas') > count(object, 'updatedReplicas');
  if (health.state !== 'healthy' || !oldPodsRemain) return health;
  return { state: 'progressing', summary: `${health.summary}, rolling out` };
}

function statefulSetHealth(object: KubeObject): Health {
  const wanted = wantedReplicas(object);
  // Pods that the strategy leaves alone are not late.
  const leftAlone = updatesOnDelete(object)
    ? wanted
    : (numberAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0);
  return replicaHealth(
    object,
    wanted,
    count(object, 'readyReplicas'),
    count(object, 'updatedReplicas') + leftAlone,
  );
}

function daemonSetHealth(object: KubeObject): Health {
  const wanted = count(object, 'desiredNumberScheduled');
  const updated = updatesOnDelete(object) ? wanted : count(object, 'updatedNumberScheduled');
  return replicaHealth(object, wanted, count(object, 'numberReady'), updated);
}

function replicaHealth(
  object: KubeObject,
  wanted: number,
  ready: number,
  updated = wanted,
): Health {
  const summary = `${ready}/${wanted} ready`;
  const refused = condition(object, 'ReplicaFailure', 'True');
  if (refused) return failing(summary, refused);
  if (count(object, 'observedGeneration') < (object.metadata.generation ?? 0)) {
    return {
      state: 'progressing',
      summary,
      detail: 'Its controller has not yet seen the last change.',
    };
  }
  if (ready < wanted) return { state: 'progressing', summary };
  if (updated < wanted) return { state: 'progressing', summary: `${summary}, ${updated} updated` };
  return { state: 'healthy', summary };
}

function jobHealth(object: KubeObject): Health {
  const failed = condition(object, 'Failed', 'True');
  if (failed) return failing('Failed', failed);
  if (condition(object, 'Complete', 'True')) return { state: 'healthy', summary: 'Complete' };
  if (fieldAt(object, 'spec', 'suspend') === true)
    return { state: 'present', summary: 'Suspended' };
  const wanted = numberAt(object, 'spec', 'completions') ?? 1;
  return { state: 'progressing', summary: `${count(object, 'succeeded')}/${wanted} complete` };
}

function podHealth(pod: KubeObject): Health {
  const phase = textAt(pod, 'status', 'phase') || 'Pending';
  if (phase === 'Succeeded') return { state: 'healthy', summary: 'Completed' };
  const containers = listAt(pod, 'status', 'containerStatuses');
  const all = [...listAt(pod, 'status', 'initContainerStatuses'), ...containers];
  const trouble = all.map(containerTrouble).find(Boolean);
  if (trouble) return trouble;
  if (phase === 'Failed') {
    const summary = textAt(pod, 'status', 'reason') || phase;
    return { state: 'unhealthy', summary, detail: textAt(pod, 'status', 'message') || undefined };
  }
  const unscheduled = condition(pod, 'PodScheduled', 'False');
  if (unscheduled) {
    const summary = textAt(unscheduled, 'reason') || 'Unschedulable';
    const state = summary === 'SchedulingGated' ? 'progressing' : 'unhealthy';
    return { state, summary, detail: textAt(unscheduled, 'message') || undefined };
  }
  if (phase === 'Unknown')
    return { state: 'unknown', summary: 'unknown', detail: 'Its node does not report.' };
  if (phase !== 'Running') return { state: 'progressing', summary: phase };
  const restarts = containers.reduce<number>(
    (sum, item) => sum + (numberAt(item, 'restartCount') ?? 0),
    0,
  );
  const restarted = restarts > 0 ? `, ${counted(restarts, 'restart')}` : '';
  if (condition(pod, 'Ready', 'True')) return { state: 'healthy', summary: `Running${restarted}` };
  const detail = textAt(condition(pod, 'Ready', 'False'), 'message') || undefined;
  return { state: 'progressing', summary: `Not ready${restarted}`, detail };
}

function containerTrouble(container: unknown): Health | undefined {
  const waiting = textAt(container, 'state', 'waiting', 'reason');
  const exited = numberAt(container, 'state', 'terminated', 'exitCode');
  if (['', 'ContainerCreating', 'PodInitializing'].includes(waiting) && !exited) return undefined;
  const end = fieldAt(container, exited ? 'state' : 'lastState', 'terminated');
  const reason = textAt(end, 'reason') || 'Error';
  const parts = [
    textAt(container, 'state', 'waiting', 'message'),
    end ? `last ended with ${reason}, exit code ${numberAt(end, 'exitCode')}` : '',
  ];
  const detail = `Container ${textAt(container, 'name')}: ${parts.filter(Boolean).join('; ') || waiting}`;
  return { state: 'unhealthy', summary: exited ? reason : waiting, detail };
}

function claimHealth(object: KubeObject): Health {
  const summary = textAt(object, 'status', 'phase') || 'Pending';
  if (summary === 'Lost')
    return { state: 'unhealthy', summary, detail: 'Its volume no longer exists.' };
  return { state: summary === 'Bound' ? 'healthy' : 'progressing', summary };
}

function serviceHealth(object: KubeObject): Health {
  const waiting =
    textAt(object, 'spec', 'type') === 'LoadBalancer' &&
    listAt(object, 'status', 'loadBalancer', 'ingress').length === 0;
  return waiting
    ? { state: 'progressing', summary: 'No address yet' }
    : { state: 'present', summary: '' };
}

function conditionHealth(object: KubeObject): Health {
  const ready = condition(object, 'Ready');
  if (!ready) return { state: 'present', summary: '' };
  const detail = textAt(ready, 'message') || undefined;
  const observed =
    numberAt(ready, 'observedGeneration') ?? numberAt(object, 'status', 'observedGeneration');
  if (observed !== undefined && observed < (object.metadata.generation ?? 0)) {
    return { state: 'progressing', summary: 'Updating', detail };
  }
  const status = textAt(ready, 'status');
  if (status === 'True') return { state: 'healthy', summary: 'Ready', detail };
  if (status === 'False') return failing('Not ready', ready);
  return { state: 'progressing', summary: textAt(ready, 'reason') || 'Not ready yet', detail };
}

function failing(summary: string, cause: unknown): Health {
  return {
    state: 'unhealthy',
    summary: [summary, textAt(cause, 'reason')].filter(Boolean).join(', '),
    detail: textAt(cause, 'message') || undefined,
  };
}

function condition(object: KubeObject, type: string, status?: 'True' | 'False'): unknown {
  return listAt(object, 'status', 'conditions').find(
    (item) => textAt(item, 'type') === type && (!status || textAt(item, 'status') === status),
  );
}

function updatesOnDelete(object: KubeObject): boolean {
  return textAt(object, 'spec', 'updateStrategy', 'type') === 'OnDelete';
}

function wantedReplicas(object: KubeObject): number {
  return numberAt(object, 'spec', 'replicas') ?? 1;
}

function count(object: KubeObject, field: string): number {
  return numberAt(object, 'status', field) ?? 0;
}
