// Builds the requests that list and watch the objects of one kind.
import { listAt, textAt } from '../../util/untyped';
import { ClusterError } from '../model/errors';
import type { KubeObject, ObjectQuery } from '../model/objects';
import type { ApiRequest, ApiConnection } from '../transport/connection';

/** The objects of one kind at one path of the API. */
export interface Collection extends Omit<ObjectQuery, 'namespace'> {
  path: string;
}

export async function listCollection(
  connection: ApiConnection,
  collection: Collection,
  options: { resourceVersion?: string; signal?: AbortSignal } = {},
): Promise<{ items: KubeObject[]; resourceVersion: string }> {
  const { path, labelSelector, fieldSelector } = collection;
  const list = await connection.json({
    path,
    query: { labelSelector, fieldSelector, resourceVersion: options.resourceVersion },
    accept: acceptFor(collection, 'PartialObjectMetadataList'),
    signal: options.signal,
  });
  return {
    items: listAt(list, 'items').map((item) => asMember(collection, item)),
    resourceVersion: textAt(list, 'metadata', 'resourceVersion'),
  };
}

export function watchRequest(
  collection: Collection,
  resourceVersion: string,
  timeoutSeconds: number,
): ApiRequest {
  const { path, labelSelector, fieldSelector } = collection;
  const watch = { watch: true, allowWatchBookmarks: true, resourceVersion, timeoutSeconds };
  return {
    path,
    query: { labelSelector, fieldSelector, ...watch },
    accept: acceptFor(collection, 'PartialObjectMetadata'),
  };
}

/**
 * Gives an item the kind of its collection. The server sends the items of a list without a kind,
 * and metadata-only items under a kind of their own.
 */
export function asMember({ apiVersion, kind }: Collection, item: unknown): KubeObject {
  return Object.assign(item as KubeObject, { apiVersion, kind });
}

/** Joins the parts of a path, each of which stays one segment whatever it holds. */
export function pathOf(base: string, ...segments: string[]): string {
  // An empty segment, `.` or `..` would address the whole collection, or what lies above it.
  const climbing = segments.find((segment) => /^\.{0,2}$/.test(segment));
  if (climbing !== undefined)
    throw new ClusterError('refused', `"${climbing}" is not a valid name.`);
  return [base, ...segments.map(encodeURIComponent)].join('/');
}

function acceptFor({ metadataOnly }: Collection, kind: string): string | undefined {
  return metadataOnly
    ? `application/json;as=${kind};g=meta.k8s.io;v=v1,application/json`
    : undefined;
}
