// The shapes of Kubernetes objects, and the references and keys that identify them.
import { numberAt } from '../../util/untyped';

export interface ObjectRef {
  apiVersion: string;
  kind: string;
  /** Absent for a cluster-scoped object. */
  namespace?: string;
  name: string;
  uid?: string;
}

export type KindRef = Pick<ObjectRef, 'apiVersion' | 'kind'>;

interface ObjectMeta {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: { apiVersion: string; kind: string; name: string; uid: string }[];
}

/** The other fields differ from kind to kind, so read them with util/untyped.ts. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta;
  [field: string]: unknown;
}

/** An object of a manifest, and where it is in the cluster. */
export interface PlacedObject {
  ref: ObjectRef;
  declared: KubeObject;
}

export interface ObjectQuery {
  apiVersion: string;
  kind: string;
  /** Ignored for a cluster-scoped kind. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Leaves out everything but `metadata`. */
  metadataOnly?: boolean;
}

export type ObjectLookup =
  | { kind: 'present'; object: KubeObject }
  /** A 404 for the object, or for its whole resource type. */
  | { kind: 'gone' }
  /** A 403, or no answer. */
  | { kind: 'unchecked'; forbidden: boolean; reason: string };

export interface ObjectEvent {
  /** The object that it is about. */
  ref: ObjectRef;
  /** `Normal` or `Warning`. */
  type: string;
  reason: string;
  message: string;
  count: number;
  /** In milliseconds since 1970. */
  lastSeen: number;
}

/**
 * An object's identity as a map key. It leaves out the API version, since one object is served
 * under every version of its group.
 */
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

/** Whether Kubernetes itself defines the kind, so that no definition can add it to a cluster. */
export function isBuiltIn({ apiVersion }: KindRef): boolean {
  return builtInGroup.test(groupOf(apiVersion));
}

const builtInGroup =
  /^([a-z]*|(rbac\.authorization|networking|admissionregistration|storage|scheduling|node|discovery|coordination|certificates|resource|flowcontrol\.apiserver|apiextensions|apiregistration)\.k8s\.io)$/;

/** A Job that Kubernetes deletes once it has finished is not missed. */
export function removesItself(declared: KubeObject): boolean {
  return (
    declared.kind === 'Job' && numberAt(declared, 'spec', 'ttlSecondsAfterFinished') !== undefined
  );
}

/** The API group of an `apiVersion`, which is empty for the core group. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}
