// Builds Kubernetes' field and label selectors, for one object and for the Pods of a workload.
import { listAt, mapAt, textAt, textsAt } from '../../util/untyped';
import type { KubeObject, ObjectQuery, ObjectRef } from '../model/objects';

export function queryFor({ apiVersion, kind, namespace, name }: ObjectRef): ObjectQuery {
  return { apiVersion, kind, namespace, fieldSelector: `metadata.name=${escapeField(name)}` };
}

export function escapeField(value: string): string {
  return value.replace(/[\\,=]/g, '\\$&');
}

/** The Pods that a workload selects. Others may select them too: see `controls`. */
export function podQuery(workload: KubeObject): ObjectQuery {
  const selector = mapAt(workload, 'spec', 'selector');
  const terms = [
    ...Object.entries(mapAt(selector, 'matchLabels')).map(
      ([key, value]) => `${key}=${String(value)}`,
    ),
    ...listAt(selector, 'matchExpressions').map(termOf),
  ];
  const { namespace } = workload.metadata;
  return { apiVersion: 'v1', kind: 'Pod', namespace, labelSelector: terms.join(',') };
}

export function controls(workload: KubeObject, pod: KubeObject): boolean {
  const { name, uid } = workload.metadata;
  // A Deployment names each ReplicaSet after the hash that its Pods carry.
  const replicaSet = `${name}-${pod.metadata.labels?.['pod-template-hash']}`;
  return (pod.metadata.ownerReferences ?? []).some((owner) =>
    workload.kind === 'Deployment' ? owner.name === replicaSet : owner.uid === uid,
  );
}

function termOf(expression: unknown): string {
  const key = textAt(expression, 'key');
  const operator = textAt(expression, 'operator');
  if (operator === 'Exists') return key;
  if (operator === 'DoesNotExist') return `!${key}`;
  return `${key} ${operator.toLowerCase()} (${textsAt(expression, 'values').join(',')})`;
}
