import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { targetKey } from '../../../client/src/cluster/model/types';
import { Http2Channel } from '../../../client/src/cluster/transport/http2';
import { startCluster, type Cluster } from '../../rig/cluster';
import { writeFiles } from '../../rig/files';
import { helm, isolatedEnv } from '../../rig/helmfile';
import {
  eventually,
  kubeconfigFor,
  layer,
  newNamespace,
  putRecord,
  readerToken,
  statusOf,
  targetOf,
  watched,
} from './support';

let plane: Cluster;
beforeAll(async () => void (plane = await startCluster({ controllers: false })));
afterAll(() => plane?.stop());

const chart = writeFiles({
  'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.2.3\nappVersion: "7"\n',
  'templates/NOTES.txt': 'Hello, {{ .Values.word }}.',
  'templates/map.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: app}\ndata: {word: "{{ .Values.word }}"}\n',
  'templates/hook.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: first, annotations: {helm.sh/hook: pre-install}}\n',
});

/** The requests that are sent from now on, each with its answer. */
function requests() {
  const send = vi.spyOn(Http2Channel.prototype, 'send');
  onTestFinished(() => send.mockRestore());
  const sent = () => send.mock.calls.map(([request]) => request);
  const openWatches = () =>
    sent()
      .filter(({ url, signal }) => url.searchParams.has('watch') && !signal.aborted)
      .map(({ url }) => url.pathname);
  return { sent, openWatches };
}

test.each([
  [3, 'secret'],
  [4, 'secret'],
  [4, 'configmap'],
] as const)(
  'follows Helm %i with the %s driver from install to uninstall',
  async (major, driver) => {
    const namespace = await newNamespace(plane);
    const env = {
      ...(await isolatedEnv({ helm: major, kubeconfig: plane.kubeconfig })),
      HELM_DRIVER: driver,
      HELM_NAMESPACE: namespace,
    };
    const run = async (...args: string[]) => {
      const result = await helm(args, { env });
      expect(result.exitCode, result.stderr).toBe(0);
      return result.stdout;
    };
    const clusters = layer(env);
    const target = watched(clusters, '', 'app');
    await eventually(() => statusOf(clusters, target)).toBe('not-installed');

    await run('install', 'app', chart, '--set=word=one');
    await run('upgrade', 'app', chart, '--set=word=two');
    await eventually(() => statusOf(clusters, target)).toBe('deployed 2');
    await eventually(() => clusters.statuses.chart(target)).toEqual({
      name: 'app',
      version: '1.2.3',
      appVersion: '7',
    });
    const [first, second] = await clusters.records.history(target);
    expect(first).toMatchObject({
      status: 'superseded',
      payload: {
        config: { word: 'one' },
        info: { description: 'Install complete', notes: 'Hello, one.' },
        hooks: [{ name: 'first', events: ['pre-install'], lastRun: { phase: 'Succeeded' } }],
      },
    });
    expect(second.payload?.manifest.trim()).toBe((await run('get', 'manifest', 'app')).trim());

    await clusters.records.setStatus(target, second, 'failed', 'Marked in a test');
    expect(JSON.parse(await run('history', 'app', '--output=json'))[1]).toMatchObject({
      status: 'failed',
      description: 'Marked in a test',
      chart: 'app-1.2.3',
    });
    await eventually(() => statusOf(clusters, target)).toBe('failed 2');
    await expect(clusters.records.setStatus(target, second, 'failed', '')).rejects.toMatchObject({
      code: 'conflict',
    });
    await expect(clusters.records.delete(target, second)).rejects.toMatchObject({
      code: 'conflict',
    });

    await run('uninstall', 'app');
    await eventually(() => statusOf(clusters, target)).toBe('not-installed');
    await clusters.records.delete(target, second);
    expect(await clusters.records.read(target)).toBeUndefined();
  },
);

test('only the highest revision counts, as a number, whatever its status', async () => {
  const namespace = await newNamespace(plane);
  await putRecord(plane, namespace, 'web', 10, 'deployed');
  await putRecord(plane, namespace, 'web', 9, 'pending-upgrade');
  await putRecord(plane, namespace, 'web', 8, 'superseded');
  await putRecord(plane, namespace, 'web.v2', 1, 'from-a-later-helm');
  const clusters = layer({ KUBECONFIG: plane.kubeconfig });
  const target = watched(clusters, namespace, 'web');
  await eventually(() => statusOf(clusters, target)).toBe('deployed 10');
  expect(statusOf(clusters, { ...target, name: 'web.v2' })).toBe('unknown 1');
  expect(
    clusters.statuses
      .inNamespace(target)
      .map((found) => found.target.name)
      .sort(),
  ).toEqual(['web', 'web.v2']);
  expect((await clusters.records.newest(target)).get('web')?.revision).toBe(10);

  for (const record of (await clusters.records.revisions(target)).slice(1))
    await clusters.records.delete(target, record);
  await eventually(() => statusOf(clusters, target)).toBe('superseded 8');
});

test('a damaged or oversized record spoils only its own row', async () => {
  const namespace = await newNamespace(plane);
  await putRecord(plane, namespace, 'good', 1, 'deployed');
  await putRecord(plane, namespace, 'cut', 1, 'deployed', gzipSync('{"info":{}}').subarray(0, 12));
  await putRecord(plane, namespace, 'text', 1, 'deployed', Buffer.from('not JSON'));
  await putRecord(
    plane,
    namespace,
    'huge',
    1,
    'deployed',
    gzipSync(Buffer.alloc(65 * 1024 * 1024)),
  );
  const clusters = layer({ KUBECONFIG: plane.kubeconfig });
  const targets = ['good', 'cut', 'text', 'huge'].map((name) => watched(clusters, namespace, name));
  await eventually(() => targets.map((target) => clusters.statuses.chart(target))).toEqual([
    { name: 'app', version: '1.0.1', appVersion: '' },
    { problem: expect.stringContaining('cut.v1 is damaged') },
    { problem: expect.stringContaining('text.v1 is damaged') },
    { problem: expect.stringContaining('huge.v1 unpacks to more than 64 MB') },
  ]);
  expect(targets.map((target) => statusOf(clusters, target))).toEqual(Array(4).fill('deployed 1'));
});

test('the sql driver says that it is not supported', async () => {
  const clusters = layer({ KUBECONFIG: plane.kubeconfig, HELM_DRIVER: 'sql' });
  const target = watched(clusters, 'default', 'web');
  await eventually(() => clusters.statuses.get(target)).toMatchObject({
    kind: 'unknown',
    reason: expect.stringContaining('HELM_DRIVER=sql is not supported'),
  });
});

describe('what is watched', () => {
  test('one metadata watch serves all who ask, sends nothing more, and ends with the last', async () => {
    const namespace = await newNamespace(plane);
    const { sent, openWatches } = requests();
    const clusters = layer({ KUBECONFIG: plane.kubeconfig }, { pingInterval: 20 });
    const target = targetOf(clusters, namespace, 'web');
    const [first, second] = [1, 2].map(() => clusters.statuses.watch([target]));
    await eventually(openWatches).toEqual([`/api/v1/namespaces/${namespace}/secrets`]);
    first.dispose();
    first.dispose();

    const changed = new Set<string>();
    clusters.statuses.onDidChange(({ targets }) => targets.forEach((key) => changed.add(key)));
    const names = Array.from({ length: 40 }, (_, index) => `app-${index}`);
    await Promise.all(names.map((name) => putRecord(plane, namespace, name, 1, 'deployed')));
    await eventually(() => changed).toEqual(
      new Set(names.map((name) => targetKey({ ...target, name }))),
    );
    expect(sent().map(({ headers }) => headers.accept)).toEqual([
      expect.stringContaining('as=PartialObjectMetadataList;'),
      expect.stringContaining('as=PartialObjectMetadata;'),
    ]);

    second.dispose();
    expect(openWatches()).toEqual([]);
    expect(statusOf(clusters, target)).toBe('unknown');
    expect(clusters.statuses.connection(target.context)).toEqual({ kind: 'idle' });
  });

  test('a watch that the server ends is resumed without a new list', async () => {
    const namespace = await newNamespace(plane);
    const { sent } = requests();
    const clusters = layer({ KUBECONFIG: plane.kubeconfig }, { watch: 2000 });
    const target = watched(clusters, namespace, 'web');
    await eventually(() => sent().length).toBeGreaterThan(2);
    await putRecord(plane, namespace, 'web', 1, 'deployed');
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1');
    expect(sent().filter(({ url }) => !url.searchParams.has('watch'))).toHaveLength(1);
  });

  test('many namespaces share one watch, with no gap on the way there and back', async () => {
    const namespace = await newNamespace(plane);
    await putRecord(plane, namespace, 'web', 1, 'deployed');
    const { openWatches } = requests();
    const clusters = layer({ KUBECONFIG: plane.kubeconfig });
    const target = watched(clusters, namespace, 'web');
    await eventually(() => statusOf(clusters, target)).toBe('deployed 1');
    const seen = new Set<string>();
    clusters.statuses.onDidChange(() => seen.add(statusOf(clusters, target)));

    const more = clusters.statuses.watch(
      Array.from({ length: 30 }, (_, index) => ({ ...target, namespace: `more-${index}` })),
    );
    await eventually(openWatches).toEqual(['/api/v1/secrets']);
    more.dispose();
    await eventually(openWatches).toEqual([`/api/v1/namespaces/${namespace}/secrets`]);
    await eventually(() => [...seen]).toEqual(['deployed 1']);
  });

  test.each([1, 120])(
    'a token for one namespace gets status there, and forbidden in %i others',
    async (count) => {
      const [own, foreign] = await Promise.all([newNamespace(plane), newNamespace(plane)]);
      await putRecord(plane, own, 'web', 1, 'deployed');
      await putRecord(plane, foreign, 'web', 1, 'deployed');
      const clusters = layer(
        kubeconfigFor(plane, { user: { token: await readerToken(plane, own) } }),
      );
      const others = Array.from({ length: count - 1 }, (_, index) => `other-${index}`);
      const targets = [own, foreign, ...others].map((namespace) =>
        targetOf(clusters, namespace, 'web'),
      );
      clusters.statuses.watch(targets);
      await eventually(() => targets.map((target) => statusOf(clusters, target))).toEqual([
        'deployed 1',
        ...Array(count).fill('forbidden'),
      ]);
      expect(clusters.statuses.connection('test')).toEqual({ kind: 'live' });
      expect(await clusters.check(targets[0], [own, foreign])).toEqual({
        reachable: true,
        kubeVersion: expect.stringMatching(/^v1\.\d+/),
        rights: [
          { namespace: own, denied: ['create', 'update', 'delete'] },
          { namespace: foreign, denied: ['list', 'watch', 'get', 'create', 'update', 'delete'] },
        ],
      });
    },
  );
});
