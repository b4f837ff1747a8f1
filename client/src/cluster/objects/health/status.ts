// What a verdict on health is, and the readers of an object's status that the rules share.
import { listAt, numberAt, textAt } from '../../../util/untyped';
import type { KubeObject } from '../../model/objects';

export interface Health {
  /**
   * `present` is for an object that reports nothing: it exists, and no more is known. `suspended`
   * is for one that someone has paused, and that will make no progress until they resume it.
   */
  state: 'healthy' | 'present' | 'suspended' | 'progressing' | 'unknown' | 'unhealthy' | 'missing';
  /** A few words, such as `2/3 ready` or `CrashLoopBackOff`. */
  summary: string;
  /** The cluster's own explanation. */
  detail?: string;
  /** When the verdict changes even if the object does not, in milliseconds since 1970. */
  until?: number;
}

export const notYetSeen = 'Its controller has not yet seen the last change.';

/** A verdict that gives a condition's reason and message. */
export function because(cause: unknown, state: Health['state'], summary = ''): Health {
  return {
    state,
    summary: [summary, textAt(cause, 'reason')].filter(Boolean).join(', '),
    detail: textAt(cause, 'message') || undefined,
  };
}

export function condition(object: KubeObject, type: string, status?: 'True' | 'False'): unknown {
  return listAt(object, 'status', 'conditions').find(
    (item) => textAt(item, 'type') === type && (!status || textAt(item, 'status') === status),
  );
}

/** Whether a report that names this generation is about an earlier version of the object. */
export function isOutdated(object: KubeObject, observedGeneration: number | undefined): boolean {
  return observedGeneration !== undefined && observedGeneration < (object.metadata.generation ?? 0);
}

export function count(object: KubeObject, field: string): number {
  return numberAt(object, 'status', field) ?? 0;
}
