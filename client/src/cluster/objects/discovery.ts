// Finds the API path of a kind through the server's discovery documents, which it caches.
import { fieldAt, listAt, textAt } from '../../util/untyped';
import { pathOf, type Collection } from '../api/collection';
import { hasCode, orNothing } from '../model/errors';
import { groupOf, type KindRef, type ObjectQuery } from '../model/objects';
import type { ApiConnection } from '../transport/connection';

interface Resource {
  apiVersion: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

interface CachedResources {
  resources: Promise<Resource[]>;
  settledAt?: number;
}

/** Custom resource definitions come and go, so an answer is asked for again after this long. */
const lifetime = 60_000;
const caches = new WeakMap<ApiConnection, Map<string, CachedResources>>();

/** Undefined if the cluster serves the kind in no version. */
export async function findResource(
  connection: ApiConnection,
  apiVersion: string,
  kind: string,
): Promise<Resource | undefined> {
  const search = async (version: string, notBefore: number) =>
    (await resourcesOf(connection, version, notBefore)).find((resource) => resource.kind === kind);
  const asked = performance.now();
  // A definition may be newer than the cache, so only a fresh answer can say that there is none.
  const found = (await search(apiVersion, asked - lifetime)) ?? (await search(apiVersion, asked));
  if (found || !groupOf(apiVersion)) return found;
  // An object outlives the API version that it was created in, so the group's others are tried.
  const group = await orNothing(connection.json({ path: pathOf('/apis', groupOf(apiVersion)) }));
  for (const version of groupVersions(group).filter((version) => version !== apiVersion)) {
    const moved = await search(version, asked);
    if (moved) return moved;
  }
  return undefined;
}

export function collectionOf(
  resource: Resource,
  query: Omit<ObjectQuery, 'apiVersion' | 'kind'>,
): Collection {
  const { apiVersion, kind, plural, namespaced } = resource;
  const scope = namespaced && query.namespace ? ['namespaces', query.namespace] : [];
  const { labelSelector, fieldSelector, metadataOnly } = query;
  const path = pathOf(rootOf(apiVersion), ...scope, plural);
  return { path, apiVersion, kind, labelSelector, fieldSelector, metadataOnly };
}

/** As Helm lists them for a chart: each `group/version`, and each `group/version/Kind`. */
export async function servedApis(connection: ApiConnection): Promise<string[]> {
  const groups = listAt(await connection.json({ path: '/apis' }), 'groups');
  const versions = ['v1', ...groups.flatMap(groupVersions)];
  const now = performance.now();
  const resources = await Promise.all(
    versions.map((version) => resourcesOf(connection, version, now).catch(skipRefused)),
  );
  const kinds = resources.flat().map(({ apiVersion, kind }) => `${apiVersion}/${kind}`);
  return [...new Set([...versions, ...kinds])];
}

/** The kinds of the API groups that are not Kubernetes' own. Empty if there are more than `most`. */
export async function customKinds(connection: ApiConnection, most: number): Promise<KindRef[]> {
  const versions = listAt(await connection.json({ path: '/apis' }), 'groups')
    .map((group) => textAt(group, 'preferredVersion', 'groupVersion'))
    .filter((version) => groupOf(version).includes('.') && !groupOf(version).endsWith('.k8s.io'));
  if (versions.length > most) return [];
  const notBefore = performance.now() - lifetime;
  const resources = await Promise.all(
    versions.map((version) => resourcesOf(connection, version, notBefore).catch(skipRefused)),
  );
  return resources.flat().length > most ? [] : resources.flat();
}

/** Helm also goes on without an extension server that is down. */
function skipRefused(error: unknown): Resource[] {
  if (hasCode(error, 'refused', 'forbidden')) return [];
  throw error;
}

function resourcesOf(
  connection: ApiConnection,
  apiVersion: string,
  notBefore: number,
): Promise<Resource[]> {
  const cache = caches.get(connection) ?? new Map<string, CachedResources>();
  caches.set(connection, cache);
  const known = cache.get(apiVersion);
  if (known && (known.settledAt ?? Infinity) >= notBefore) return known.resources;
  const entry: CachedResources = { resources: discover(connection, apiVersion) };
  cache.set(apiVersion, entry);
  entry.resources.then(
    () => (entry.settledAt = performance.now()),
    () => cache.delete(apiVersion),
  );
  return entry.resources;
}

async function discover(connection: ApiConnection, apiVersion: string): Promise<Resource[]> {
  const list = await orNothing(connection.json({ path: rootOf(apiVersion) }));
  return listAt(list, 'resources')
    .map((resource) => ({
      apiVersion,
      kind: textAt(resource, 'kind'),
      plural: textAt(resource, 'name'),
      namespaced: fieldAt(resource, 'namespaced') === true,
    }))
    .filter(({ plural }) => !plural.includes('/'));
}

function groupVersions(group: unknown): string[] {
  return listAt(group, 'versions').map((version) => textAt(version, 'groupVersion'));
}

function rootOf(apiVersion: string): string {
  return pathOf(groupOf(apiVersion) ? '/apis' : '/api', ...apiVersion.split('/'));
}
