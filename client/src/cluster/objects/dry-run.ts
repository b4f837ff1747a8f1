// Asks the API server what it would make of a write, and tells a refusal from a lack of an answer.
import { messageOf } from '../../util/untyped';
import { pathOf } from '../api/collection';
import { ClusterError } from '../model/errors';
import type { KubeObject, ObjectRef } from '../model/objects';
import type { ApiConnection } from '../transport/connection';
import { collectionOf, findResource } from './discovery';

export interface Write {
  /** `apply` is server-side apply, and `merge` a JSON merge patch. */
  verb: 'create' | 'apply' | 'merge' | 'replace';
  body: unknown;
  /** Whether `apply` takes fields from their other managers. */
  force?: boolean;
}

export type DryRunAnswer =
  | { kind: 'accepted'; object: KubeObject }
  /**
   * `refused` is a verdict on the object itself. `lacking` says that it refers to something that is
   * not there, such as its namespace. The reason may quote the object, and so a secret.
   */
  | { kind: 'refused' | 'lacking' | 'exists' | 'unanswered'; reason: string };

export const helmManager = 'helm';

const methods = { create: 'POST', apply: 'PATCH', merge: 'PATCH', replace: 'PUT' } as const;

export async function dryRun(
  connect: () => ApiConnection,
  ref: ObjectRef,
  { verb, body, force = false }: Write,
): Promise<DryRunAnswer> {
  try {
    const connection = connect();
    const resource = await findResource(connection, ref.apiVersion, ref.kind);
    if (resource?.apiVersion !== ref.apiVersion)
      return { kind: 'lacking', reason: `The cluster has no ${ref.kind} in ${ref.apiVersion}.` };
    const { path } = collectionOf(resource, ref);
    const object = await connection.json({
      method: methods[verb],
      path: verb === 'create' ? path : pathOf(path, ref.name),
      query: {
        dryRun: 'All',
        fieldManager: helmManager,
        ...(verb === 'apply' && { force, fieldValidation: 'Strict' }),
      },
      contentType: verb === 'apply' ? 'application/apply-patch+yaml' : undefined,
      body,
      isRepeatable: true,
    });
    return { kind: 'accepted', object: object as KubeObject };
  } catch (error) {
    const reason = messageOf(error);
    return {
      kind: verdictOf(error instanceof ClusterError ? error.status : undefined, reason),
      reason,
    };
  }
}

/** The server gives 403 both for a lack of rights and for an admission rule, so its words decide. */
function verdictOf(status: number | undefined, message: string) {
  if (/denied (the )?request|failed to create typed patch object/.test(message)) return 'refused';
  if (/forbidden: user ".*" (cannot|.*attempting to grant)|does not support dry run/i.test(message))
    return 'unanswered';
  if (status === 404 || (status === 403 && /not found|was found/.test(message))) return 'lacking';
  if (status === 409 && message.includes('already exists')) return 'exists';
  // Any other conflict than one of fields means that the object changed in the meantime.
  if (status === 409) return message.includes('Apply failed') ? 'refused' : 'unanswered';
  // A proxy's 403 is no verdict of the server's.
  if (status === 403) return message.includes('is forbidden') ? 'refused' : 'unanswered';
  return status === 400 || status === 413 || status === 422 ? 'refused' : 'unanswered';
}
