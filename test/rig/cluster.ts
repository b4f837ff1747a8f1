import { execa } from 'execa';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { request as httpsRequest } from 'node:https';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { tempFolder, writeFiles } from './files';
import { homeEnv } from './helmfile';
import { freePort, startDaemon, type Daemon } from './processes';
import { tool } from './tools';

/** All that a client needs to reach a control plane as its administrator. */
export interface Access {
  server: string;
  caFile: string;
  token: string;
}

export interface Cluster extends Access {
  /** The path of a kubeconfig of its own, whose current context is `context`. */
  kubeconfig: string;
  context: string;
  /** A PATCH is a merge patch. The answer is parsed where it is JSON. */
  request(method: string, path: string, body?: unknown): Promise<{ status: number; body: unknown }>;
  /** Gives stdout, and throws if kubectl fails. */
  kubectl(args: string[], input?: string): Promise<string>;
  /** Kills the API server, runs `meanwhile`, and starts it again on the same port. */
  restartApiServer(meanwhile?: () => Promise<unknown>): Promise<void>;
  /** Suspends the API server: connections stay open and silent. */
  freeze(): void;
  thaw(): void;
  stop(): Promise<void>;
}

export interface ClusterOptions {
  context?: string;
  /** More flags for the API server, such as `--client-ca-file`. */
  apiServerArgs?: string[];
  /** False leaves the controller manager out, where no Pods or garbage collection are needed. */
  controllers?: boolean;
  /** Never join the plane that HELMFILE_TEST_CLUSTER names. Needed to restart or freeze it. */
  exclusive?: boolean;
}

/**
 * Starts etcd, kube-apiserver and the controller manager on loopback. There is no node, so Pods
 * stay Pending. HELMFILE_TEST_CLUSTER may name the `Access` of a running one, as a JSON file.
 */
export async function startCluster(options: ClusterOptions = {}): Promise<Cluster> {
  const context = options.context ?? 'sandbox';
  const running = process.env.HELMFILE_TEST_CLUSTER;
  if (running && !options.exclusive && !options.apiServerArgs) {
    return joinCluster(JSON.parse(readFileSync(running, 'utf8')) as Access, context);
  }

  const token = randomBytes(16).toString('hex');
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const folder = writeFiles({
    'tokens.csv': `${token},admin,admin,system:masters\n`,
    'accounts.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
  });
  const key = join(folder, 'accounts.key');
  const env = homeEnv(folder);

  const store = `http://127.0.0.1:${await freePort()}`;
  const etcd = startDaemon(
    await tool('etcd'),
    [
      `--data-dir=${join(folder, 'etcd')}`,
      `--listen-client-urls=${store}`,
      `--advertise-client-urls=${store}`,
      '--listen-peer-urls=http://127.0.0.1:0',
    ],
    // etcd 3.4 refuses to start on Arm without being told.
    process.arch === 'arm64' ? { ...env, ETCD_UNSUPPORTED_ARCH: 'arm64' } : env,
  );
  await etcd.ready(() => fetch(`${store}/health`).then(({ ok }) => ok || undefined, ignore));

  const port = await freePort();
  const caFile = join(folder, 'certs', 'apiserver.crt');
  const access = { server: `https://127.0.0.1:${port}`, caFile, token };
  const startApiServer = async () => {
    const daemon = startDaemon(
      await tool('kube-apiserver'),
      [
        `--etcd-servers=${store}`,
        `--cert-dir=${join(folder, 'certs')}`,
        '--bind-address=127.0.0.1',
        '--advertise-address=127.0.0.1',
        '--endpoint-reconciler-type=none',
        `--secure-port=${port}`,
        `--service-account-key-file=${key}`,
        `--service-account-signing-key-file=${key}`,
        '--service-account-issuer=https://kubernetes.default.svc',
        `--token-auth-file=${join(folder, 'tokens.csv')}`,
        '--authorization-mode=RBAC',
        '--service-cluster-ip-range=10.96.0.0/16',
        ...(options.apiServerArgs ?? []),
      ],
      env,
    );
    await daemon.ready(() => answers(access, '/readyz'));
    return daemon;
  };
  let apiServer = await startApiServer();
  const client = connect(access, context);

  let controllers: Daemon | undefined;
  if (options.controllers !== false) {
    controllers = startDaemon(
      await tool('kube-controller-manager'),
      [
        `--kubeconfig=${connect(access, context).kubeconfig}`,
        '--leader-elect=false',
        '--secure-port=0',
        `--service-account-private-key-file=${key}`,
        `--root-ca-file=${caFile}`,
        '--kube-api-qps=200',
        '--kube-api-burst=400',
      ],
      env,
    );
    await controllers.ready(() =>
      answers(access, '/api/v1/namespaces/default/serviceaccounts/default'),
    );
  }

  return {
    ...client,
    async restartApiServer(meanwhile) {
      await apiServer.stop();
      await meanwhile?.();
      apiServer = await startApiServer();
    },
    freeze: () => apiServer.signal('SIGSTOP'),
    thaw: () => apiServer.signal('SIGCONT'),
    stop: async () =>
      void (await Promise.all([controllers?.stop(), apiServer.stop(), etcd.stop()])),
  };
}

function joinCluster(access: Access, context: string): Cluster {
  const refuse = () => {
    throw new Error('This control plane is shared. Pass `exclusive: true` to startCluster.');
  };
  const stop = () => Promise.resolve();
  return {
    ...connect(access, context),
    restartApiServer: refuse,
    freeze: refuse,
    thaw: refuse,
    stop,
  };
}

function connect(access: Access, context: string) {
  const { server, caFile, token } = access;
  const config = stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': context,
    clusters: [{ name: context, cluster: { server, 'certificate-authority': caFile } }],
    users: [{ name: context, user: { token } }],
    contexts: [{ name: context, context: { cluster: context, user: context } }],
  });
  const home = writeFiles({ kubeconfig: config }, tempFolder());
  const env = homeEnv(home);
  return {
    ...access,
    context,
    kubeconfig: join(home, 'kubeconfig'),
    request: (method: string, path: string, body?: unknown) => send(access, method, path, body),
    async kubectl(args: string[], input = '') {
      return (await execa(await tool('kubectl'), args, { env, extendEnv: false, input })).stdout;
    },
  };
}

async function answers(access: Access, path: string): Promise<true | undefined> {
  if (!existsSync(access.caFile)) return undefined;
  return send(access, 'GET', path).then(({ status }) => status === 200 || undefined, ignore);
}

function ignore(): undefined {
  return undefined;
}

function send(access: Access, method: string, path: string, body?: unknown) {
  const payload = body === undefined ? '' : JSON.stringify(body);
  const headers = {
    authorization: `Bearer ${access.token}`,
    'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    'content-length': Buffer.byteLength(payload),
  };
  return new Promise<{ status: number; body: unknown }>((resolve, reject) => {
    const options = { method, headers, ca: readFileSync(access.caFile) };
    const request = httpsRequest(access.server + path, options, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.on('error', reject);
      response.on('end', () => {
        const text = Buffer.concat(chunks).toString();
        const json = response.headers['content-type']?.includes('json');
        resolve({ status: response.statusCode ?? 0, body: json ? JSON.parse(text) : text });
      });
    });
    request.on('error', reject).end(payload);
  });
}
