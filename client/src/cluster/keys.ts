import type { KubeObject, ObjectRef } from './object-types';
import type { NamespaceRef, Target } from './types';

export function namespaceKey({ context, server, namespace }: NamespaceRef): string {
  return `${context}\n${server}\n${namespace}`;
}

export function targetKey(target: Target): string {
  return `${namespaceKey(target)}\n${target.name}`;
}

/** Leaves out the API version, since one object is served under every version of its group. */
export function objectKey({ apiVersion, kind, namespace = '', name }: ObjectRef): string {
  return [groupOf(apiVersion), kind, namespace, name].join('\n');
}

export function refOf({ apiVersion, kind, metadata }: KubeObject): ObjectRef {
  return {
    apiVersion,
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
    uid: metadata.uid,
  };
}

/** Empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}
