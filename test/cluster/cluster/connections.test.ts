import { readFileSync, writeFileSync } from 'node:fs';
import { constants, createSecureServer } from 'node:http2';
import { createServer as createHttpsServer, request as httpsRequest } from 'node:https';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ConnectedFacts } from '../../../client/src/session/cluster-facts';
import { startCluster, type Cluster } from '../../rig/cluster';
import { writeFiles } from '../../rig/files';
import { freePort } from '../../rig/processes';
import {
  eventually,
  kubeconfigFor,
  kubeconfigText,
  layer,
  newNamespace,
  putRecord,
  readerToken,
  selfSigned,
  serve,
  statusOf,
  targetOf,
  watched,
} from './support';

const identity = selfSigned();
let plane: Cluster;
let other: Cluster;
let namespace: string;

beforeAll(async () => {
  const authority = join(writeFiles({ 'client.crt': identity.cert }), 'client.crt');
  [plane, other] = await Promise.all([
    startCluster({
      context: 'one',
      controllers: false,
      apiServerArgs: [`--client-ca-file=${authority}`],
    }),
    startCluster({ context: 'two', controllers: false, exclusive: true }),
  ]);
  namespace = await newNamespace(plane);
  await putRecord(plane, namespace, 'web', 1, 'deployed');
});
afterAll(() => Promise.all([plane?.stop(), other?.stop()]));

async function expectStatus(env: Record<string, string>, expected = 'deployed 1') {
  const clusters = layer(env);
  const target = watched(clusters, namespace, 'web');
  await eventually(() => statusOf(clusters, target)).toBe(expected);
  return { clusters, target };
}

test("the server gets a connected cluster's version and APIs by each context as written, until a disconnect", async () => {
  const { clusters } = await expectStatus({ KUBECONFIG: plane.kubeconfig });
  let isConnected = true;
  const releases = ['', 'one', 'absent'].map((kubeContext) => ({
    name: 'web',
    namespace,
    kubeContext,
    unknown: [],
  }));
  const facts = new ConnectedFacts(
    () => (isConnected ? clusters : undefined),
    () => releases,
  );
  facts.request();
  await eventually(() => Object.keys(facts.byContext ?? {})).toEqual(['', 'one']);
  expect(facts.byContext.one.kubeVersion).toMatch(/^v1\.\d+\.\d+/);
  expect(facts.byContext[''].apiVersions).toEqual(
    expect.arrayContaining(['apps/v1', 'apps/v1/Deployment']),
  );
  isConnected = false;
  facts.request();
  await eventually(() => facts.byContext).toBeUndefined();
});

describe('credentials', () => {
  test('a client certificate, at a path relative to the kubeconfig', async () => {
    const user = { 'client-certificate': 'keys/me.crt', 'client-key': 'keys/me.key' };
    const folder = writeFiles({
      config: kubeconfigText(plane, { user }),
      'keys/me.crt': identity.cert,
      'keys/me.key': identity.key,
    });
    await expectStatus({ KUBECONFIG: join(folder, 'config') });
  });

  test('a token file', async () => {
    const tokenFile = join(writeFiles({ token: `${plane.token}\n` }), 'token');
    await expectStatus(kubeconfigFor(plane, { user: { tokenFile } }));
  });

  test('impersonation, with groups', async () => {
    const env = { ...kubeconfigFor(plane), HELM_KUBEASUSER: 'guest' };
    await expectStatus(env, 'forbidden');
    await expectStatus({ ...env, HELM_KUBEASGROUPS: 'visitors,system:masters' });
  });

  test('a refused token waits for the kubeconfig to change', async () => {
    const env = kubeconfigFor(plane, { user: { token: 'outdated' } });
    const { clusters, target } = await expectStatus(env, 'unknown');
    expect(clusters.statuses.connection('test')).toMatchObject({ kind: 'login-failed' });
    writeFileSync(env.KUBECONFIG, kubeconfigText(plane));
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1');
  });
});

describe('a credential plugin', () => {
  /** It prints the status that the test last issued, fails on `null`, and logs how it was called. */
  function plugin(status: object | null) {
    const folder = writeFiles({
      calls: '',
      'plugin.cjs': `
        const fs = require('node:fs');
        fs.appendFileSync(__dirname + '/calls', process.env.TEAM + ' ' + process.env.KUBERNETES_EXEC_INFO + '\\n');
        const status = JSON.parse(fs.readFileSync(__dirname + '/status', 'utf8'));
        if (!status) { console.error('Your session has ended.'); process.exit(1); }
        if (status.browser) {
          const wait = 'setInterval(() => fs.existsSync(process.argv[1]) || process.exit(), 100)';
          require('node:child_process').spawn(process.execPath, ['-e', wait, __filename], { stdio: 'inherit' }).unref();
        }
        if (status.hang) setInterval(() => {}, 1000);
        else console.log(JSON.stringify({ kind: 'ExecCredential', status }));`,
    });
    const issue = (next: object | null) =>
      writeFileSync(join(folder, 'status'), JSON.stringify(next));
    issue(status);
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: process.execPath,
      args: [join(folder, 'plugin.cjs')],
      provideClusterInfo: true,
    };
    const calls = () => readFileSync(join(folder, 'calls'), 'utf8').split('\n').filter(Boolean);
    return { env: { ...kubeconfigFor(plane, { user: { exec } }), TEAM: 'shop' }, issue, calls };
  }

  test('runs once for many requests, with the variables of a run and the cluster’s address', async () => {
    const { env, calls } = plugin({ token: plane.token });
    const clusters = layer(env);
    const target = targetOf(clusters, namespace, 'web');
    expect(calls()).toEqual([]);
    await Promise.all([1, 2, 3].map(() => clusters.records.history(target)));
    expect(calls()).toHaveLength(1);
    expect(JSON.parse(calls()[0].replace(/^shop /, ''))).toMatchObject({
      kind: 'ExecCredential',
      spec: { interactive: false, cluster: { server: plane.server } },
    });
  });

  test('runs again when its token has expired', async () => {
    const expiry = Date.now() + 1000;
    const { env, calls, issue } = plugin({
      token: plane.token,
      expirationTimestamp: new Date(expiry).toISOString(),
    });
    const clusters = layer(env);
    const target = targetOf(clusters, namespace, 'web');
    await clusters.records.revisions(target);
    issue({ clientCertificateData: identity.cert, clientKeyData: identity.key });
    await eventually(() => Date.now()).toBeGreaterThan(expiry);
    expect(await clusters.records.history(target)).toHaveLength(1);
    expect(calls()).toHaveLength(2);
  });

  test('runs again when the server no longer takes its token', async () => {
    const { env, calls, issue } = plugin({ token: await readerToken(plane, namespace, 'passing') });
    const clusters = layer(env);
    const target = targetOf(clusters, namespace, 'web');
    await clusters.records.revisions(target);
    issue({ token: plane.token });
    await plane.request('DELETE', `/api/v1/namespaces/${namespace}/serviceaccounts/passing`);
    await eventually(async () => [
      (await clusters.records.revisions(target)).length,
      calls().length,
    ]).toEqual([1, 2]);
  });

  test('is tried once when it fails, and then waits for the user', async () => {
    const { env, calls, issue } = plugin(null);
    const { clusters, target } = await expectStatus(env, 'unknown');
    expect(clusters.statuses.connection('test')).toEqual({
      kind: 'login-failed',
      reason: expect.stringContaining('Your session has ended.'),
    });
    await expect(clusters.records.history(target)).rejects.toMatchObject({ code: 'login' });
    const second = watched(clusters, 'default', 'web');
    await eventually(() => statusOf(clusters, second)).toBe('unknown');
    expect(calls()).toHaveLength(1);

    issue({ token: plane.token });
    clusters.retry('test');
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1');
    expect(calls()).toHaveLength(2);
  });

  test('may leave a browser running that holds its output open', async () => {
    await expectStatus(plugin({ token: plane.token, browser: true }).env);
  });

  test('is given up when it hangs, and named when it is missing', async () => {
    const hanging = layer(plugin({ hang: true, browser: true }).env, { login: 1000 });
    await expect(hanging.records.history(targetOf(hanging, namespace, 'web'))).rejects.toThrow(
      'did not finish in 1 second',
    );
    const exec = { command: 'no-such-login', installHint: 'Ask your administrator.' };
    const missing = layer(kubeconfigFor(plane, { user: { exec } }));
    await expect(missing.records.history(targetOf(missing, namespace, 'web'))).rejects.toThrow(
      'no-such-login was not found. Ask your administrator.',
    );
  });
});

describe('routes', () => {
  test('tls-server-name decides which name the certificate must have', async () => {
    const named = (name: string) => kubeconfigFor(plane, { cluster: { 'tls-server-name': name } });
    await expectStatus(named('kubernetes.default.svc'));
    const { clusters, target } = await expectStatus(named('elsewhere.example'), 'unknown');
    expect(clusters.statuses.get(target)).toMatchObject({
      reason: expect.stringContaining('elsewhere.example'),
    });
  });

  test('a server that the kubeconfig’s authority did not sign is refused', async () => {
    const { clusters, target } = await expectStatus(
      kubeconfigFor(plane, { cluster: { 'certificate-authority': other.caFile } }),
      'unknown',
    );
    expect(clusters.statuses.get(target)).toMatchObject({
      reason: expect.stringContaining('certificate'),
    });
  });

  /** Passes requests on to the real server over HTTP/1.1. `see` may change the URL of each. */
  async function gatewayWithoutHttp2(see: (url: URL) => void = () => {}) {
    const gateway = createHttpsServer(identity, (request, response) => {
      const url = new URL(String(request.url).replace(/^\/clusters\/one/, ''), plane.server);
      see(url);
      const options = { headers: request.headers, ca: readFileSync(plane.caFile) };
      const upstream = httpsRequest(url, options, (answer) => {
        response.writeHead(Number(answer.statusCode), answer.headers).flushHeaders();
        answer.on('error', () => response.destroy()).pipe(response);
      });
      upstream.on('error', () => response.destroy()).end();
      response.on('close', () => upstream.destroy());
    });
    const server = `https://127.0.0.1:${await serve(gateway)}/clusters/one/`;
    return kubeconfigFor(plane, { cluster: { server, 'insecure-skip-tls-verify': true } });
  }

  test('without pings, a frozen server is noticed when its watch is overdue', async () => {
    const clusters = layer(await gatewayWithoutHttp2(), { watchWithoutPings: 2000, request: 3000 });
    const target = watched(clusters, namespace, 'web');
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1');
    plane.freeze();
    try {
      await eventually(() => statusOf(clusters, target)).toBe('deployed 1 (stale)');
    } finally {
      plane.thaw();
    }
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1');
  });

  test('a gateway without HTTP/2, under a path, where a watch meets a 410', async () => {
    // A server that has just started keeps no earlier versions.
    await plane.restartApiServer();
    const paths: URL[] = [];
    const isWatch = (url: URL) => url.searchParams.has('watch');
    const env = await gatewayWithoutHttp2((url) => {
      // The real server then answers that this version is too old.
      if (isWatch(url) && !paths.some(isWatch)) url.searchParams.set('resourceVersion', '1');
      paths.push(url);
    });
    const clusters = layer(env);
    const target = watched(clusters, namespace, 'relisted');
    await eventually(() => paths.map((url) => (isWatch(url) ? 'watch' : 'list')).join(' ')).toMatch(
      /watch list.* watch$/,
    );
    await putRecord(plane, namespace, 'relisted', 1, 'deployed');
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1');
  });
});

describe('clusters that go away', () => {
  test('a dead address leaves rows unknown, and says why', async () => {
    const server = `https://127.0.0.1:${await freePort()}`;
    const { clusters, target } = await expectStatus(
      kubeconfigFor(plane, { cluster: { server } }),
      'unknown',
    );
    const reason = `Cannot reach ${server}: the connection was refused.`;
    expect(clusters.statuses.connection('test')).toEqual({ kind: 'retrying', reason });
    expect(await clusters.check(target, [namespace])).toEqual({
      reachable: false,
      reason,
      loginFailed: false,
    });
  });

  test('a frozen cluster turns stale, bounds its requests, and holds up no other', async () => {
    const env = { KUBECONFIG: [plane.kubeconfig, 'absent', other.kubeconfig].join(delimiter) };
    const clusters = layer(env, { pingInterval: 100, pingTimeout: 2000, request: 3000 });
    const first = watched(clusters, namespace, 'web');
    const second = watched(clusters, 'default', 'web', 'two');
    const both = () => [statusOf(clusters, first), statusOf(clusters, second)];
    expect([first.server, second.server]).toEqual([plane.server, other.server]);
    await eventually(both).toEqual(['deployed 1', 'not-installed']);
    plane.freeze();
    try {
      const reads = Promise.allSettled(
        Array.from({ length: 200 }, () => clusters.records.history(first)),
      );
      await putRecord(other, 'default', 'web', 1, 'failed');
      await eventually(both).toEqual(['deployed 1 (stale)', 'failed 1']);
      expect(await reads).toEqual(
        Array(200).fill({
          status: 'rejected',
          reason: expect.objectContaining({ code: 'unreachable' }),
        }),
      );
    } finally {
      plane.thaw();
    }
    await eventually(both).toEqual(['deployed 1', 'failed 1']);
  });

  test('a context that is pointed elsewhere takes no request meant for the old server', async () => {
    const env = kubeconfigFor(plane);
    const { clusters, target } = await expectStatus(env);
    const changed = new Promise((resolve) => clusters.onDidChangeKubeconfig(resolve));
    writeFileSync(env.KUBECONFIG, kubeconfigText(other));
    await changed;
    await eventually(
      () => clusters.resolve({ kubeContext: '', namespace, name: 'web' }).target?.server,
    ).toBe(other.server);
    await expect(clusters.records.history(target)).rejects.toMatchObject({ code: 'moved' });
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1 (stale)');
  });

  test('a watch outlives a restart of the API server', async () => {
    const { clusters, target } = await expectStatus({ KUBECONFIG: plane.kubeconfig });
    await plane.restartApiServer(() =>
      eventually(() => statusOf(clusters, target)).toBe('deployed 1 (stale)'),
    );
    await putRecord(plane, namespace, 'web', 2, 'pending-upgrade');
    await eventually(() => statusOf(clusters, target)).toBe('pending-upgrade 2');
    expect(clusters.statuses.connection('one')).toEqual({ kind: 'live' });
  });
});

test('a request is sent again when a parting connection or a busy server turns it away', async () => {
  let requests = 0;
  const gateway = createSecureServer(identity).on('stream', (stream) => {
    stream.on('error', () => {});
    if (++requests === 1) return stream.close(constants.NGHTTP2_REFUSED_STREAM);
    stream.respond({ ':status': requests === 3 ? 200 : 429, 'retry-after': '0' });
    stream.end(requests === 3 ? '{"items": []}' : '{"message": "Too many requests"}');
  });
  const cluster = {
    server: `https://127.0.0.1:${await serve(gateway)}`,
    'insecure-skip-tls-verify': true,
  };
  const clusters = layer(kubeconfigFor(plane, { cluster }));
  const read = () => clusters.records.revisions(targetOf(clusters, namespace, 'web'));
  expect(await read()).toEqual([]);
  await expect(read()).rejects.toThrow('Too many requests');
  expect(requests).toBe(14);
});
