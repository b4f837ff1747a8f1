// Gives the real kubectl and the cluster layer the same kubeconfig and variables.
import { execa } from 'execa';
import { existsSync, readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { messageOf } from '../../../client/src/util/untyped';
import { startCluster, type Cluster } from '../../rig/cluster';
import { tempFolder, writeFiles } from '../../rig/files';
import { homeEnv } from '../../rig/helmfile';
import { freePort } from '../../rig/processes';
import { startProxy, type ProxyOptions } from '../../rig/proxies';
import { tool } from '../../rig/tools';
import {
  behindProxy,
  create,
  eventually,
  kubeconfigFor,
  kubeconfigText,
  layer,
  newNamespace,
  podOnNode,
  putRecord,
  selfSigned,
  serve,
  statusOf,
  targetOf,
  watched,
} from './support';

type Env = Record<string, string>;

const identity = selfSigned();
let plane: Cluster;
let port: number;
let namespace: string;
/** The API server's certificate, followed by that of its authority. */
let chain: string[];

beforeAll(async () => {
  const authority = join(writeFiles({ 'client.crt': identity.cert }), 'client.crt');
  plane = await startCluster({
    controllers: false,
    apiServerArgs: [`--client-ca-file=${authority}`],
  });
  port = Number(new URL(plane.server).port);
  chain = readFileSync(plane.caFile, 'utf8').split(/(?=-----BEGIN)/);
  namespace = await newNamespace(plane);
  await create(plane, `/api/v1/namespaces/${namespace}/serviceaccounts`, {
    metadata: { name: 'default' },
  });
  await putRecord(plane, namespace, 'web', 1, 'deployed');
});
afterAll(() => plane?.stop());

async function kubectl(env: Env) {
  const args = ['get', `--raw=/api/v1/namespaces/${namespace}/secrets`];
  const options = { env: { ...homeEnv(), ...env }, extendEnv: false, reject: false, input: '' };
  return execa(await tool('kubectl'), args, options);
}

/** The statuses of the records of `web`, or why they cannot be read. */
async function ours(env: Env) {
  try {
    const clusters = layer(env);
    const records = await clusters.records.revisions(targetOf(clusters, namespace, 'web'));
    return records.map(({ status }) => status);
  } catch (error) {
    return messageOf(error);
  }
}

async function expectBothWork(env: Env) {
  const { stdout, stderr } = await kubectl(env);
  expect(stdout, stderr).toContain('sh.helm.release.v1.web.v1');
  expect(await ours(env)).toEqual(['deployed']);
}

async function expectBothFail(env: Env, theirs: RegExp, reason: string) {
  const { stderr, exitCode } = await kubectl(env);
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(theirs)]);
  const message = await ours(env);
  expect(message).toEqual(expect.stringContaining(reason));
  expect(message).not.toContain('hunter');
}

describe('proxies', () => {
  const login = 'me:hunter 2@/:é';
  const inKubeconfig = (url: string) =>
    kubeconfigFor(plane, { cluster: { ...behindProxy, 'proxy-url': url } });
  const inVariable = (url: string) => ({
    ...kubeconfigFor(plane, { cluster: behindProxy }),
    HTTPS_PROXY: url,
  });

  async function proxy(scheme: ProxyOptions['scheme'], options: Partial<ProxyOptions> = {}) {
    const key = readFileSync(plane.caFile.replace(/crt$/, 'key'), 'utf8');
    const identity = scheme === 'https' ? { cert: chain.join(''), key } : undefined;
    const started = await startProxy({ scheme, to: port, identity, ...options });
    onTestFinished(() => started.stop());
    return started;
  }

  describe.each([
    ['proxy-url', inKubeconfig],
    ['HTTPS_PROXY', inVariable],
  ])('from %s', (_source, envFor) => {
    test.each([
      ['socks5', undefined],
      ['socks5', login],
      ['http', undefined],
      ['http', login],
      ['https', login],
    ] as const)(
      '%s with the login %s carries requests, watches and logs',
      async (scheme, login) => {
        const { url, asked } = await proxy(scheme, { login });
        const env = envFor(url);
        await expectBothWork(env);

        const clusters = layer(env);
        const name = `via-${new URL(url).port}`;
        const target = watched(clusters, namespace, name);
        await eventually(() => statusOf(clusters, target)).toBe('not-installed');
        await putRecord(plane, namespace, name, 1, 'failed');
        await eventually(() => statusOf(clusters, target)).toBe('failed 1');

        const request = await podOnNode(plane, namespace, name, (_, log) => log.write('started\n'));
        const pieces = clusters.objects.logs(target, request, new AbortController().signal);
        expect((await pieces[Symbol.asyncIterator]().next()).value).toBe('started\n');
        // One tunnel is kubectl's, and each of our two layers needs only one.
        expect(asked).toEqual(Array(3).fill('cluster.invalid:443'));
      },
    );
  });

  test('HTTPS_PROXY may say socks5h or no scheme, and proxy-url may not', async () => {
    const socks5h = (await proxy('socks5')).url.replace('socks5', 'socks5h');
    await expectBothWork(inVariable(socks5h));
    await expectBothWork(inVariable((await proxy('http')).url.replace('http://', '')));
    for (const url of [socks5h, 'me:hunter2@bastion.invalid:1080']) {
      await expectBothFail(inKubeconfig(url), /proxy-url/, 'must be an address that starts with');
    }
  });

  test('HTTPS_PROXY yields to proxy-url, and is not used for loopback', async () => {
    const { url: HTTPS_PROXY, asked } = await proxy('http');
    await expectBothWork({ ...inKubeconfig((await proxy('socks5')).url), HTTPS_PROXY });
    await expectBothWork({ ...kubeconfigFor(plane), HTTPS_PROXY });
    expect(asked).toEqual([]);
  });

  test.each(['socks5', 'http'] as const)('a failure of %s names the proxy', async (scheme) => {
    const { host } = new URL((await proxy(scheme, { login })).url);
    const route = `Cannot reach ${behindProxy.server} through the proxy ${scheme}:/`;
    for (const wrong of ['me:hunter3@', '']) {
      const env = inKubeconfig(`${scheme}://${wrong}${host}`);
      await expectBothFail(
        env,
        /Unable to connect/,
        `${route}/${host}: the proxy refused the login`,
      );
    }
    const closed = `127.0.0.1:${await freePort()}`;
    expect(await ours(inKubeconfig(`${scheme}://me:hunter2@${closed}`))).toBe(
      `${route}/${closed}: the connection was refused.`,
    );
  });

  test.each(['socks5', 'http', 'https'])('a silent %s proxy is hung up on', async (scheme) => {
    let open = 0;
    const silent = createServer((socket) => {
      open++;
      socket.resume().on('close', () => open--);
    });
    const url = `${scheme}://127.0.0.1:${await serve(silent)}`;
    const clusters = layer(inKubeconfig(url), { request: 200 });
    await expect(clusters.records.revisions(targetOf(clusters, namespace, 'web'))).rejects.toThrow(
      `${url}: no answer`,
    );
    await eventually(() => open).toBe(0);
  });

  test.each([
    ['socks5', 'https', /^cluster\.invalid:443$/],
    ['http', 'https', /^cluster\.invalid:443$/],
    ['socks5', 'http', /^cluster\.invalid:80$/],
    ['http', 'http', /^http:\/\/cluster\.invalid\/api\/v1\//],
  ] as const)('%s leads to an %s server without HTTP/2', async (scheme, protocol, wish) => {
    const gateway = protocol === 'https' ? createHttpsServer(identity) : createHttpServer();
    gateway.on('request', ({ url, headers }, response) => {
      if (headers.host !== 'cluster.invalid') return response.writeHead(421).end();
      void plane.request('GET', url).then(({ body }) => response.end(JSON.stringify(body)));
    });
    const { url, asked } = await proxy(scheme, { to: await serve(gateway), login });
    const cluster = {
      server: `${protocol}://cluster.invalid`,
      'proxy-url': url,
      'certificate-authority': undefined,
      'insecure-skip-tls-verify': true,
    };
    await expectBothWork(kubeconfigFor(plane, { cluster }));
    expect(asked.filter((one) => !wish.test(one))).toEqual([]);
  });
});

describe('authorities', () => {
  const withoutAuthority = () =>
    kubeconfigFor(plane, { cluster: { 'certificate-authority': undefined } });
  const file = (text: string) => join(writeFiles({ 'ca.pem': text }), 'ca.pem');
  const expectUnknown = (env: Env) => expectBothFail(env, /unknown authority/, 'unknown authority');

  test('with none named, a server that the system does not know is refused', () =>
    expectUnknown(withoutAuthority()));

  // Elsewhere Go asks the system, and reads neither variable.
  describe.runIf(process.platform === 'linux')('on Linux', () => {
    test('SSL_CERT_FILE counts, past a damaged certificate', async () => {
      const damaged = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
      const SSL_CERT_FILE = file(`# Ours\n${identity.cert}${damaged}${chain[1]}`);
      await expectBothWork({ ...withoutAuthority(), SSL_CERT_FILE });
    });

    test('every file in the folders of SSL_CERT_DIR counts, beside SSL_CERT_FILE', async () => {
      const folder = writeFiles({ 'any name': chain[1], README: 'text', 'inner/file': '' });
      const SSL_CERT_DIR = `${join(folder, 'absent')}::${folder}`;
      await expectBothWork({ ...withoutAuthority(), SSL_CERT_DIR });
      await expectBothWork({ ...withoutAuthority(), SSL_CERT_DIR, SSL_CERT_FILE: file('') });
    });

    test('an authority in the kubeconfig shuts the others out', async () => {
      const cluster = { 'certificate-authority': file(identity.cert) };
      await expectUnknown({ ...kubeconfigFor(plane, { cluster }), SSL_CERT_FILE: plane.caFile });
    });
  });

  test('an authority need not be self-signed', () =>
    expectBothWork(kubeconfigFor(plane, { cluster: { 'certificate-authority': file(chain[0]) } })));
});

test.each([
  ['UTF-8', (text: string) => Buffer.from(text)],
  ['UTF-16LE', (text: string) => Buffer.from(text, 'utf16le')],
  ['UTF-16BE', (text: string) => Buffer.from(text, 'utf16le').swap16()],
])('a kubeconfig in %s with a byte order mark', async (_name, encode) => {
  const yaml = readFileSync(plane.kubeconfig, 'utf8').replaceAll('\n', '\r\n');
  for (const text of [yaml.replaceAll(plane.context, 'büro'), kubeconfigText(plane)]) {
    const KUBECONFIG = join(writeFiles({ config: encode(`\ufeff${text}`) }), 'config');
    await expectBothWork({ KUBECONFIG });
  }
});

describe('a plugin is not run for a user', () => {
  function userWith(fields: object) {
    const mark = join(tempFolder(), 'ran');
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1beta1',
      command: process.execPath,
      args: ['-e', 'fs.writeFileSync(process.argv[1], ""); process.exit(1)', mark],
    };
    return {
      env: kubeconfigFor(plane, { user: { ...fields, exec } }),
      ran: () => existsSync(mark),
    };
  }

  test('with a client certificate', async () => {
    const { env, ran } = userWith({
      'client-certificate-data': Buffer.from(identity.cert).toString('base64'),
      'client-key': join(writeFiles({ key: identity.key }), 'key'),
    });
    await expectBothWork(env);
    expect(ran()).toBe(false);
  });

  test('with a password', async () => {
    const { env, ran } = userWith({ username: 'me', password: 'hunter2' });
    await expectBothFail(env, /Forbidden/, 'forbidden');
    expect(ran()).toBe(false);
  });
});

describe('a server that turns requests away', () => {
  /** A gateway that gives the first requests about Secrets this answer, and passes on all others. */
  async function busy(status: number, retryAfter: string | undefined, times: number) {
    const methods: string[] = [];
    const gateway = createHttpsServer(identity, ({ method = '', url = '' }, response) => {
      if (url.includes('/secrets') && methods.push(method) <= times) {
        response.writeHead(status, retryAfter ? { 'retry-after': retryAfter } : {});
        return response.end('{"message": "Busy."}');
      }
      void plane.request('GET', url).then(({ body }) => response.end(JSON.stringify(body)));
    });
    const cluster = {
      server: `https://127.0.0.1:${await serve(gateway)}`,
      'certificate-authority': undefined,
      'insecure-skip-tls-verify': true,
    };
    return { env: kubeconfigFor(plane, { cluster }), methods };
  }

  test.each([
    [503, '0', 2, 3],
    [429, '0', 2, 3],
    [504, '0', 10, 11],
    [503, '0', 11, 11],
    [503, undefined, 1, 1],
    [429, undefined, 1, 1],
    [503, 'Fri, 01 Jan 2021 00:00:00 GMT', 1, 1],
    [400, '0', 1, 1],
  ])('%i with Retry-After %s, %i times, is asked %i times', async (status, wait, times, asked) => {
    const { env, methods } = await busy(status, wait, times);
    const { failed } = await kubectl(env);
    expect([failed, methods.splice(0).length]).toEqual([asked <= times, asked]);
    expect([await ours(env), methods.length]).toEqual([failed ? 'Busy.' : ['deployed'], asked]);
  });

  test('is waited for only within the bound of a request', async () => {
    expect(await ours((await busy(503, '1', 1)).env)).toEqual(['deployed']);
    expect(await ours((await busy(503, '3600', 1)).env)).toBe('Busy.');
  });

  test.each([
    ['patch', 429, ['PATCH', 'PATCH']],
    ['patch', 503, ['PATCH']],
    ['delete', 503, ['DELETE', 'DELETE']],
  ] as const)('a %s that meets a %i is sent as %j', async (verb, status, sent) => {
    const { env, methods } = await busy(status, '0', 1);
    const clusters = layer(env);
    const name = 'sh.helm.release.v1.web.v1';
    const { body } = await plane.request('GET', `/api/v1/namespaces/${namespace}/secrets/${name}`);
    const ref = { apiVersion: 'v1', kind: 'Secret', namespace, name, uid: body.metadata.uid };
    const done = await clusters.objects[verb](targetOf(clusters, namespace, 'web'), ref, {}).catch(
      messageOf,
    );
    expect(methods.filter((method) => method !== 'GET')).toEqual(sent);
    expect(done).toMatch(sent.length === 1 ? 'Busy.' : verb);
  });
});
