import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import { generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';
import type { AddressInfo, Server, Socket } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished } from 'vitest';
import { createClusters, type Clusters } from '../../../client/src/cluster/clusters';
import type { Target, Timings } from '../../../client/src/cluster/model/types';
import type { Cluster } from '../../rig/cluster';
import { writeFiles } from '../../rig/files';
import { homeEnv } from '../../rig/helmfile';

/** A layer that lives as long as the test. It backs off quickly. */
export function layer(env: Record<string, string>, timings: Partial<Timings> = {}) {
  const settings = { env: { ...homeEnv(), ...env }, cwd: process.cwd() };
  const clusters = createClusters(settings, { firstBackOff: 50, longestBackOff: 500, ...timings });
  onTestFinished(() => clusters.dispose());
  return clusters;
}

export function targetOf(clusters: Clusters, namespace: string, name: string, kubeContext = '') {
  const { target, problem } = clusters.resolve({ kubeContext, namespace, name });
  if (!target) throw new Error(problem);
  return target;
}

/** Resolves a release and watches its namespace. */
export function watched(clusters: Clusters, namespace: string, name: string, kubeContext = '') {
  const target = targetOf(clusters, namespace, name, kubeContext);
  clusters.statuses.watch([target]);
  return target;
}

/** Such as `deployed 2`, `not-installed`, or `deployed 2 (stale)`. */
export function statusOf(clusters: Clusters, target: Target) {
  const status = clusters.statuses.get(target);
  const stale = 'stale' in status && status.stale ? ' (stale)' : '';
  if (status.kind === 'unknown') return status.loading ? 'loading' : 'unknown';
  return (
    (status.kind === 'recorded'
      ? `${status.record.status} ${status.record.revision}`
      : status.kind) + stale
  );
}

export const eventually = <T>(probe: () => T | Promise<T>) =>
  expect.poll(probe, { timeout: 120_000, interval: 25 });

export async function newNamespace(plane: Cluster) {
  const name = `test-${randomBytes(4).toString('hex')}`;
  await create(plane, '/api/v1/namespaces', { metadata: { name } });
  return name;
}

export async function create(plane: Cluster, path: string, body: unknown) {
  const answer = await plane.request('POST', path, body);
  expect(answer.status, JSON.stringify(answer.body)).toBe(201);
  return answer.body as { metadata: { uid: string }; status: { token: string; allowed: boolean } };
}

/** Writes a record as Helm does, for states that Helm cannot be brought into quickly. */
export function putRecord(
  plane: Cluster,
  namespace: string,
  name: string,
  revision: number,
  status: string,
  packed?: Buffer,
) {
  const release = {
    name,
    version: revision,
    info: { status },
    chart: { metadata: { name: 'app', version: `1.0.${revision}` } },
  };
  const encoded = (packed ?? gzipSync(JSON.stringify(release))).toString('base64');
  return create(plane, `/api/v1/namespaces/${namespace}/secrets`, {
    metadata: {
      name: `sh.helm.release.v1.${name}.v${revision}`,
      labels: { owner: 'helm', name, status, version: String(revision) },
    },
    type: 'helm.sh/release.v1',
    stringData: { release: encoded },
  });
}

/** A token that may read Secrets in one namespace, and nothing else. */
export async function readerToken(
  plane: Cluster,
  namespace: string,
  name = 'reader',
): Promise<string> {
  const rbac = `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}`;
  const accounts = `/api/v1/namespaces/${namespace}/serviceaccounts`;
  const metadata = { name };
  await create(plane, accounts, { metadata });
  await create(plane, `${rbac}/roles`, {
    metadata,
    rules: [{ apiGroups: [''], resources: ['secrets'], verbs: ['get', 'list', 'watch'] }],
  });
  await create(plane, `${rbac}/rolebindings`, {
    metadata,
    roleRef: { kind: 'Role', name },
    subjects: [{ kind: 'ServiceAccount', name, namespace }],
  });
  const review = {
    spec: {
      user: `system:serviceaccount:${namespace}:${name}`,
      resourceAttributes: { namespace, verb: 'list', resource: 'secrets' },
    },
  };
  const allowed = async () =>
    (await create(plane, '/apis/authorization.k8s.io/v1/subjectaccessreviews', review)).status
      .allowed;
  await eventually(allowed).toBe(true);
  return (await create(plane, `${accounts}/${name}/token`, { spec: {} })).status.token;
}

export function kubeconfigText(plane: Cluster, changes: { cluster?: object; user?: object } = {}) {
  const cluster = {
    server: plane.server,
    'certificate-authority': plane.caFile,
    ...changes.cluster,
  };
  return JSON.stringify({
    'current-context': 'test',
    clusters: [{ name: 'test', cluster }],
    users: [{ name: 'test', user: changes.user ?? { token: plane.token } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
  });
}

export function kubeconfigFor(...args: Parameters<typeof kubeconfigText>) {
  return { KUBECONFIG: join(writeFiles({ config: kubeconfigText(...args) }), 'config') };
}

/** Fields of a kubeconfig's cluster that only a proxy can reach, since the name does not exist. */
export const behindProxy = {
  server: 'https://cluster.invalid',
  'tls-server-name': 'kubernetes.default.svc',
};

/** Makes a Pod on a node of its own, whose kubelet is `answer`. Gives the request for its log. */
export async function podOnNode(
  plane: Cluster,
  namespace: string,
  pod: string,
  answer: RequestListener,
) {
  const nodeName = `${namespace}-${pod}`;
  const Port = await serve(createServer(selfSigned(), answer));
  await create(plane, '/api/v1/nodes', {
    metadata: { name: nodeName },
    spec: { taints: [{ key: 'test', effect: 'NoSchedule' }] },
    status: {
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      daemonEndpoints: { kubeletEndpoint: { Port } },
    },
  });
  onTestFinished(async () => void (await plane.request('DELETE', `/api/v1/nodes/${nodeName}`)));
  const body = {
    metadata: { name: pod },
    spec: { nodeName, containers: [{ name: 'main', image: 'example' }] },
  };
  await eventually(
    async () => (await plane.request('POST', `/api/v1/namespaces/${namespace}/pods`, body)).status,
  ).toBe(201);
  return { namespace, pod, container: 'main', previous: false, tailLines: 5 };
}

/** Serves on loopback until the test ends, and returns the port. */
export async function serve(server: Server) {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}

/** A self-signed certificate of a cluster administrator, which Node cannot make by itself. */
export function selfSigned() {
  const der = (tag: number, ...parts: Buffer[]) => {
    const body = Buffer.concat(parts);
    const size = body.length;
    const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
    return Buffer.concat([Buffer.from([tag, ...length]), body]);
  };
  const sequence = (...parts: Buffer[]) => der(0x30, ...parts);
  const id = (hex: string) => der(0x06, Buffer.from(hex, 'hex'));
  const attribute = (type: string, text: string) =>
    der(0x31, sequence(id(type), der(0x0c, Buffer.from(text))));
  const time = (text: string) => der(0x17, Buffer.from(text));
  const [organization, commonName, ecdsaWithSha256] = ['55040a', '550403', '2a8648ce3d040302'];

  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const name = sequence(attribute(organization, 'system:masters'), attribute(commonName, 'tester'));
  const algorithm = sequence(id(ecdsaWithSha256));
  const validity = sequence(time('200101000000Z'), time('491231000000Z'));
  const key = publicKey.export({ type: 'spki', format: 'der' });
  const signed = sequence(der(0x02, Buffer.from([1])), algorithm, name, validity, name, key);
  const signature = der(0x03, Buffer.from([0]), sign('sha256', signed, privateKey));
  return {
    cert: new X509Certificate(sequence(signed, algorithm, signature)).toString(),
    key: String(privateKey.export({ type: 'pkcs8', format: 'pem' })),
  };
}
