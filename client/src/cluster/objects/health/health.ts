// Whether an object is doing its job, from what its controller reports. The rules follow kstatus
// and Argo CD, and docs/inspecting.md says which where the two differ.
import { listAt, parseJson, textAt } from '../../../util/untyped';
import { groupOf, type KindRef, type KubeObject } from '../../model/objects';
import { conditionHealth } from './conditions';
import { podHealth } from './pods';
import { because, condition, type Health } from './status';
import {
  daemonSetHealth,
  deploymentHealth,
  jobHealth,
  replicaSetHealth,
  statefulSetHealth,
} from './workloads';

const healthByKind: Partial<Record<string, (object: KubeObject, now: number) => Health>> = {
  'apps/Deployment': deploymentHealth,
  'apps/StatefulSet': statefulSetHealth,
  'apps/ReplicaSet': replicaSetHealth,
  'apps/DaemonSet': daemonSetHealth,
  'batch/Job': jobHealth,
  '/Pod': podHealth,
  '/PersistentVolumeClaim': claimHealth,
  '/Service': serviceHealth,
  'networking.k8s.io/Ingress': ingressHealth,
  'autoscaling/HorizontalPodAutoscaler': autoscalerHealth,
  'apiregistration.k8s.io/APIService': apiServiceHealth,
  'apiextensions.k8s.io/CustomResourceDefinition': definitionHealth,
};

export function healthOf(object: KubeObject, now = Date.now()): Health {
  const { deletionTimestamp, finalizers = [] } = object.metadata;
  if (deletionTimestamp) {
    const detail = finalizers.length > 0 ? `Held by ${finalizers.join(', ')}.` : undefined;
    return { state: 'progressing', summary: 'Terminating', detail };
  }
  return (healthByKind[kindKey(object)] ?? conditionHealth)(object, now);
}

/** False for built-in kinds of which metadata says all that `healthOf` can use. */
export function reportsHealth(object: KindRef): boolean {
  const builtIn =
    /^(|apps|batch|policy|autoscaling|(rbac\.authorization|networking|apiextensions|admissionregistration|storage|scheduling)\.k8s\.io)$/;
  return kindKey(object) in healthByKind || !builtIn.test(groupOf(object.apiVersion));
}

export function kindKey({ apiVersion, kind }: KindRef): string {
  return `${groupOf(apiVersion)}/${kind}`;
}

function claimHealth(object: KubeObject): Health {
  const summary = textAt(object, 'status', 'phase') || 'Pending';
  if (summary === 'Lost')
    return { state: 'unhealthy', summary, detail: 'Its volume no longer exists.' };
  return { state: summary === 'Bound' ? 'healthy' : 'progressing', summary };
}

function serviceHealth(object: KubeObject): Health {
  return textAt(object, 'spec', 'type') === 'LoadBalancer' && !hasAddress(object)
    ? { state: 'progressing', summary: 'No address yet' }
    : { state: 'present', summary: '' };
}

/** Some ingress controllers never report an address, so the lack of one is only mentioned. */
function ingressHealth(object: KubeObject): Health {
  return { state: 'present', summary: hasAddress(object) ? '' : 'No address' };
}

function hasAddress(object: KubeObject): boolean {
  return listAt(object, 'status', 'loadBalancer', 'ingress').length > 0;
}

function autoscalerHealth(object: KubeObject): Health {
  // Version 1 of the API has no field for conditions, and keeps them in an annotation.
  const annotation = object.metadata.annotations?.['autoscaling.alpha.kubernetes.io/conditions'];
  const reported = annotation
    ? { ...object, status: { conditions: parseJson(annotation) } }
    : object;
  const able = condition(reported, 'AbleToScale');
  if (!able) return { state: 'progressing', summary: 'Not scaling yet' };
  if (textAt(able, 'status') !== 'True') return because(able, 'unhealthy', 'Cannot scale');
  const inactive = condition(reported, 'ScalingActive', 'False');
  if (!inactive) return { state: 'healthy', summary: 'Active' };
  // Metrics are missing for a while after every install, and the workload runs without them.
  const isBroken = textAt(inactive, 'reason') === 'InvalidSelector';
  return because(inactive, isBroken ? 'unhealthy' : 'present', 'Not scaling');
}

/** It is unavailable whenever its Pods are starting. If they fail, their workload says so. */
function apiServiceHealth(object: KubeObject): Health {
  if (condition(object, 'Available', 'True')) return { state: 'healthy', summary: 'Available' };
  return because(condition(object, 'Available'), 'progressing', 'Not available');
}

function definitionHealth(object: KubeObject): Health {
  const refused = condition(object, 'NamesAccepted', 'False');
  if (refused) return because(refused, 'unhealthy');
  if (condition(object, 'Established', 'True')) return { state: 'healthy', summary: 'Established' };
  const waiting = condition(object, 'Established', 'False');
  const hasFailed = waiting && textAt(waiting, 'reason') !== 'Installing';
  return hasFailed
    ? because(waiting, 'unhealthy')
    : { state: 'progressing', summary: 'Installing' };
}
