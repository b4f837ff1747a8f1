// Fills a control plane directly, which is far quicker than Helm.
import assert from 'node:assert/strict';
import { gzipSync } from 'node:zlib';
import type { Cluster } from '../rig/cluster';

export async function post(plane: Cluster, path: string, body: object): Promise<void> {
  assert.equal((await plane.request('POST', path, body)).status, 201);
}

/** They are named `team-0` and so on. */
export async function postNamespaces(plane: Cluster, count: number): Promise<void> {
  for (let index = 0; index < count; index++)
    await post(plane, '/api/v1/namespaces', { metadata: { name: `team-${index}` } });
}

export function postRecord(
  plane: Cluster,
  record: { name: string; namespace: string; version: number; info: { status: string } },
): Promise<void> {
  const { name, namespace, version, info } = record;
  return post(plane, `/api/v1/namespaces/${namespace}/secrets`, {
    metadata: {
      name: `sh.helm.release.v1.${name}.v${version}`,
      labels: { owner: 'helm', name, ...info, version: String(version), modifiedAt: '1700000000' },
    },
    type: 'helm.sh/release.v1',
    stringData: { release: gzipSync(JSON.stringify(record)).toString('base64') },
  });
}
