// Where Helm keeps its records, and what their labels say.
import { pathOf, type Collection } from '../api/collection';
import { ClusterError } from '../model/errors';
import type { KubeObject } from '../model/objects';
import { helmStatuses, type RecordSummary } from '../model/releases';
import type { ApiConnection } from '../transport/connection';

export function recordResource({ access: { driver } }: ApiConnection): {
  resource: string;
  kind: string;
} {
  if (['', 'secret', 'secrets'].includes(driver)) return { resource: 'secrets', kind: 'Secret' };
  if (['configmap', 'configmaps'].includes(driver))
    return { resource: 'configmaps', kind: 'ConfigMap' };
  throw new ClusterError(
    'configuration',
    `HELM_DRIVER=${driver} is not supported: releases can be read only from Secrets and ConfigMaps.`,
  );
}

/** The labels of the records in a namespace or, without one, in the whole cluster. */
export function recordCollection(connection: ApiConnection, namespace?: string): Collection {
  const { resource, kind } = recordResource(connection);
  const scope = namespace === undefined ? [] : ['namespaces', namespace];
  return {
    path: pathOf('/api/v1', ...scope, resource),
    apiVersion: 'v1',
    kind,
    labelSelector: 'owner=helm',
    metadataOnly: true,
  };
}

export function recordName(release: string, revision: number): string {
  return `sh.helm.release.v1.${release}.v${revision}`;
}

/** Undefined for an object that only carries Helm's label, such as a renamed backup of a record. */
export function summarize({
  metadata,
}: KubeObject): { release: string; summary: RecordSummary } | undefined {
  const [, release, revision] = /^sh\.helm\.release\.v1\.(.+)\.v(\d+)$/.exec(metadata.name) ?? [];
  if (!release) return undefined;
  const { status, modifiedAt, createdAt } = metadata.labels ?? {};
  const written = Number(modifiedAt ?? createdAt) * 1000;
  return {
    release,
    summary: {
      revision: Number(revision),
      status: helmStatuses.find((known) => known === status) ?? 'unknown',
      modifiedAt: written || Date.parse(metadata.creationTimestamp ?? '') || 0,
      uid: metadata.uid ?? '',
      resourceVersion: metadata.resourceVersion ?? '',
    },
  };
}
