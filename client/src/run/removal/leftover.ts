// An object that outlasted its release's uninstall, and the reasons why one does.
import type { ObjectRef } from '../../cluster/model/objects';

/** Something of a release that is still in the cluster after its uninstall, or may be. */
export interface Leftover {
  ref: ObjectRef;
  cause: LeftoverCause;
  finalizers: string[];
  /** For `unchecked`, why the cluster did not say. */
  problem?: string;
  /** For `unchecked`, so that its reason can be told again once the cluster answers. */
  role?: ObjectRole;
}

/** What an object is to its release. */
export type ObjectRole = 'declared' | 'owned' | 'kept' | 'hook' | 'claim';

export type LeftoverCause =
  | 'finalizer'
  | 'terminating'
  /** Nothing has asked for its deletion. */
  | 'undeleted'
  | 'orphaned'
  | 'kept'
  | 'hook'
  | 'claim'
  | 'unchecked';

export function reasonOf({ cause, finalizers, problem }: Leftover): string {
  switch (cause) {
    case 'finalizer':
      return `finalizer${finalizers.length > 1 ? 's' : ''} ${finalizers.join(', ')}`;
    case 'terminating':
      return 'still terminating';
    case 'undeleted':
      return 'not deleted';
    case 'orphaned':
      return 'orphaned: its owner was deleted without it';
    case 'kept':
      return 'kept by policy (helm.sh/resource-policy)';
    case 'hook':
      return 'made by a hook, which Helm does not delete';
    case 'claim':
      return 'claimed by a StatefulSet, which keeps its data';
    case 'unchecked':
      return `could not check: ${problem}`;
  }
}

/** Whether it should go by itself, so that waiting can help and what it needs must stay. */
export function isGoing({ cause }: Leftover): boolean {
  return cause === 'finalizer' || cause === 'terminating' || cause === 'undeleted';
}

/** Those that waiting will not help. An object in a Namespace that is going will go with it. */
export function staying(leftovers: Leftover[]): Leftover[] {
  const going = leftovers.filter(isGoing).map(({ ref }) => ref);
  const namespaces = going.filter(({ kind }) => kind === 'Namespace').map(({ name }) => name);
  return leftovers.filter(
    (one) =>
      !isGoing(one) && one.cause !== 'unchecked' && !namespaces.includes(one.ref.namespace ?? ''),
  );
}

export function labelOf({ ref }: { ref: ObjectRef }): string {
  return `${ref.kind} ${ref.name}`;
}
