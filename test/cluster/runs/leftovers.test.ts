import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ApiConnection } from '../../../client/src/cluster/transport/connection';
import { hazardsOf } from '../../../client/src/plan/guards/hazards';
import { prepare } from '../../../client/src/plan/prepare';
import { prepareRemoval } from '../../../client/src/recovery/leftover-guards';
import { LeftoverWatch } from '../../../client/src/recovery/leftover-watch';
import { Leftovers } from '../../../client/src/recovery/leftovers';
import { retryOf } from '../../../client/src/run/deploy';
import { summarize } from '../../../client/src/run/execution/summary';
import { takeInventory } from '../../../client/src/run/removal/inventory';
import { labelOf, reasonOf } from '../../../client/src/run/removal/leftover';
import { awaitRemoval } from '../../../client/src/run/removal/verify';
import type { Run } from '../../../client/src/run/run';
import { startCluster } from '../../rig/cluster';
import { waitFor } from '../../rig/processes';
import { eventually, layer, putRecord } from '../cluster/support';
import { useCluster } from './fixture';
import { newestHelm, createStage, helmVersions, outcomes, release, type Stage } from './stage';

const plane = useCluster();
const finalizer = 'example.test/hold';

/** Storage that, like the editor's, keeps only JSON. */
function newStorage() {
  let json = '[]';
  return { get: () => JSON.parse(json), set: async (value) => void (json = JSON.stringify(value)) };
}

/** The lists of a window that has just heard of this run. */
function leftoversOf(stage: Stage, run: Run, storage = newStorage()) {
  const leftovers = new Leftovers(() => stage.clusters, storage);
  leftovers.record(run);
  const list = (name: string) =>
    leftovers
      .of(stage.target(name))
      .map((one) => `${labelOf(one).replace(/-[a-z0-9]{6,10}(-\w{5})?$/, '')}: ${reasonOf(one)}`)
      .sort();
  return { leftovers, list };
}

async function pods(stage: Stage): Promise<number> {
  const { body } = await plane
    .cluster()
    .request('GET', `/api/v1/namespaces/${stage.namespace}/pods`);
  return (body as { items: unknown[] }).items.length;
}

const warningsOf = async (stage: Stage, ...intent: Parameters<Stage['intent']>) =>
  (await prepare(stage.host, stage.intent(...intent))).warnings;

/** Counts the requests from now on, other than discovery's. */
function countRequests() {
  const spy = vi.spyOn(ApiConnection.prototype, 'json').mockClear();
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.filter(([{ path }]) => path.includes('/namespaces')).length;
}

describe.each(helmVersions)('under Helm %i', (version) => {
  test('a finalizer is named, holds back what the release needs, and is warned of until it has gone', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('bare', { finalizer }, { needs: ['gateway'] }),
          release('gateway'),
          release('operator'),
          release('held', { finalizer }, { needs: ['operator'] }),
        ],
      },
    });
    await stage.sync();
    expect((await stage.helmfile('destroy', '--skip-charts', '-l', 'name=bare')).exitCode).toBe(0);
    expect(await stage.exists('configmaps', 'bare')).toBe(true);
    // That destroy was someone else's, so only the cluster knows of it.
    const waits = (name: string) =>
      `ConfigMap ${name} of ${stage.namespace}/${name} is still being deleted, and waits for the finalizer ${finalizer}.`;
    const vanishes = (name: string) =>
      `${waits(name)} Helm would report success, and the object would then vanish.`;
    const needs = (name: string, controller: string) =>
      expect.stringContaining(`${waits(name)} Its release needs ${stage.namespace}/${controller},`);
    expect(await warningsOf(stage, 'sync')).toEqual([vanishes('bare')]);
    expect(await warningsOf(stage, 'destroy', ['gateway'])).toEqual([needs('bare', 'gateway')]);

    stage.settings.verifyTimeout = 1;
    const run = await stage.destroy(['held', 'operator']);
    expect(summarize(run)).toEqual({
      tone: 'warning',
      text: 'held destroyed, with 1 left behind; operator not started',
    });
    const { leftovers, list } = leftoversOf(stage, run);
    expect(list('held')).toEqual([`ConfigMap held: finalizer ${finalizer}`]);

    const target = stage.target('held');
    expect(await warningsOf(stage, 'sync', ['held'])).toEqual([vanishes('held')]);
    expect((await prepare(stage.host, retryOf(run))).warnings).toEqual([needs('held', 'operator')]);
    // Neither dismissing the list nor dropping the declaration hides the object from a destroy.
    stage.leftovers.dismiss(target);
    stage.write({ 'helmfile.yaml': { releases: [release('operator')] } });
    expect(await warningsOf(stage, 'destroy')).toEqual([needs('held', 'operator')]);

    await leftovers.removeFinalizers(target, leftovers.of(target)[0]!);
    expect(await warningsOf(stage, 'destroy')).toEqual([]);
    expect(list('held')).toEqual([]);
    expect(await stage.exists('configmaps', 'held')).toBe(false);
  });

  test('orphans, kept objects, hook objects and claims are listed with their reasons', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('orphans', { deployment: true }, { cascade: 'orphan' }),
          release(
            'store',
            { statefulSet: true, keep: true, hookObject: true },
            { labels: { tier: 'data' } },
          ),
          release('clean', { deployment: true }),
        ],
      },
    });
    await stage.sync();
    await waitFor('the Pods', async () => (await pods(stage)) === 3);
    const run = await stage.destroy();
    expect(summarize(run)).toEqual({
      tone: 'warning',
      text: '3 releases destroyed, with 5 left behind',
    });
    const storage = newStorage();
    const { leftovers, list } = leftoversOf(stage, run, storage);
    expect(list('clean')).toEqual([]);
    expect(list('orphans')).toEqual([
      expect.stringMatching(/^Pod orphans\S*: orphaned/),
      expect.stringMatching(/^ReplicaSet orphans\S*: orphaned/),
    ]);
    expect(list('store')).toEqual([
      expect.stringMatching(/^ConfigMap store-note: made by a hook/),
      expect.stringMatching(/^PersistentVolumeClaim data-store-0: claimed by a StatefulSet/),
      'Secret store-kept: kept by policy (helm.sh/resource-policy)',
    ]);

    // Someone replaces one of them with a namesake, which is no longer ours to delete.
    const target = stage.target('store');
    const [secret, note] = ['Secret', 'ConfigMap'].map((kind) =>
      leftovers.of(target).find(({ ref }) => ref.kind === kind)!,
    );
    const secrets = `/api/v1/namespaces/${stage.namespace}/secrets`;
    await plane.cluster().request('DELETE', `${secrets}/store-kept`);
    await plane.cluster().request('POST', secrets, { metadata: { name: 'store-kept' } });
    await leftovers.delete(target, secret!);
    await leftovers.delete(target, note!);
    expect(await stage.exists('secrets', 'store-kept')).toBe(true);
    expect(await stage.exists('configmaps', 'store-note')).toBe(false);
    expect(list('store')).toHaveLength(1);

    // The next window hears of the same run again.
    leftovers.dismiss(stage.target('orphans'));
    const next = leftoversOf(stage, run, storage);
    expect([next.list('store'), next.list('orphans')]).toEqual([list('store'), []]);

    // The guards of the environment that it came from hold wherever the list is shown.
    const elsewhere = { ...stage.deployment(), environment: 'dev', releases: [] };
    const chosen = [
      { owner: { target, deployment: elsewhere }, leftover: leftovers.of(target)[0]! },
    ];
    stage.guards.protectedEnvironments = ['default'];
    expect((await prepareRemoval(stage.host, chosen)).namesToType).toEqual(['default']);
    stage.guards.neverDestroy = ['tier=data'];
    await expect(prepareRemoval(stage.host, chosen)).rejects.toThrow(/never destroyed/);
  });

  test('a list is stored during the wait, and follows the cluster only while it is shown', async () => {
    const values = { finalizer, keep: true, deployment: true };
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('web', values, { cascade: 'orphan' })] },
    });
    await stage.sync();
    await waitFor('the Pod', async () => (await pods(stage)) === 1);
    const { leftovers } = stage;
    const target = stage.target('web');
    const named = (kind: string) =>
      leftovers.of(target).flatMap(({ ref }) => (ref.kind === kind ? ref.name : []));
    const kubectl = (...args: string[]) =>
      plane.cluster().kubectl([...args, `--namespace=${stage.namespace}`]);

    const { run, ended } = await stage.start(stage.intent('destroy'));
    await eventually(() => named('Pod')).toHaveLength(1);
    expect([named('Secret'), named('ConfigMap')]).toEqual([['web-kept'], []]);
    const storage = newStorage();
    leftoversOf(stage, run, storage);
    const stored = new Leftovers(() => stage.clusters, storage).of(target);
    expect(stored.map(labelOf)).toContain('ConfigMap web');
    run.end('interrupt');
    await ended;
    expect(named('ConfigMap')).toEqual(['web']);

    const watch = new LeftoverWatch(() => stage.clusters, leftovers);
    onTestFinished(() => watch.dispose());
    watch.follow([target]);
    await kubectl('patch', 'configmap/web', '--type=merge', '-p={"metadata":{"finalizers":null}}');
    await eventually(() => named('ConfigMap')).toEqual([]);
    const [first] = named('Pod');
    await kubectl('delete', `pod/${first}`);
    await eventually(() => named('Pod').map((name) => name !== first)).toEqual([true]);
    expect(leftovers.of(target).find(({ ref }) => ref.kind === 'Pod')?.cause).toBe('orphaned');
    await kubectl('delete', 'secret/web-kept');
    await eventually(() => named('Secret')).toEqual([]);

    watch.follow([]);
    await leftovers.refresh(target);
    const requests = countRequests();
    await kubectl('delete', 'replicaset', '--all', '--cascade=foreground');
    expect([requests(), named('ReplicaSet').length]).toEqual([0, 1]);
    watch.follow([target]);
    await eventually(() => leftovers.of(target)).toEqual([]);
  });

  test('a sync warns of a terminating object of its manifest, and of its Namespace', async () => {
    const inner = { namespace: 'NS-inner' };
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('web', { finalizer }, inner), release('api')] },
    });
    expect((await stage.sync()).prepared.warnings).toEqual([]);
    const namespace = `/api/v1/namespaces/${stage.namespace}-inner`;
    await plane.cluster().request('DELETE', `${namespace}/configmaps/web`);
    expect(await warningsOf(stage, 'sync')).toEqual([
      expect.stringMatching(/^ConfigMap web of \S+ is still being deleted.*example.test\/hold/),
    ]);
    expect(await warningsOf(stage, 'sync', ['api'])).toEqual([]);
    await plane.cluster().request('DELETE', namespace);
    expect(await warningsOf(stage, 'sync')).toContainEqual(
      expect.stringMatching(/^The Namespace \S+-inner is still being deleted/),
    );
  });
});

test('warnings and the proof of removal take few requests, and one wait for a silent server', async () => {
  const names = Array.from({ length: 30 }, (_, index) => `app-${index}`);
  const cluster = await startCluster({ exclusive: true, controllers: false });
  onTestFinished(() => cluster.stop());
  const stage = await createStage(cluster, newestHelm, {
    'helmfile.yaml': { releases: names.map((name) => release(name)) },
  });
  onTestFinished(() => stage.dispose());
  for (const name of names) {
    const manifest = `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
    const packed = gzipSync(JSON.stringify({ info: { status: 'deployed' }, manifest }));
    await putRecord(cluster, stage.namespace, name, 1, 'deployed', packed);
  }
  const [sync, destroy] = [
    await stage.plan(stage.intent('sync')),
    await stage.plan(stage.intent('destroy')),
  ];
  const hostWith = (timings = {}) => ({
    ...stage.host,
    clusters: layer({ KUBECONFIG: stage.kubeconfig }, timings),
  });

  const host = hostWith();
  let requests = countRequests();
  expect(await hazardsOf(host, sync)).toEqual([]);
  // Each record is read once. Besides those, there are the ConfigMaps and the Namespace.
  expect(requests()).toBe(names.length + 2);
  requests = countRequests();
  expect(await hazardsOf(host, destroy)).toEqual([]);
  expect(requests()).toBe(0);

  const { target, seen } = destroy.subjects[0]!;
  const configMaps = `/api/v1/namespaces/${stage.namespace}/configmaps`;
  await cluster.request('POST', configMaps, { metadata: { name: target.name } });
  const { items } = await takeInventory(host.clusters, target, seen.record);
  await cluster.request('DELETE', `${configMaps}/${target.name}`);
  const wait = { seconds: 60, signal: new AbortController().signal, waiting() {} };
  expect(await awaitRemoval(host.clusters, target, items, wait)).toEqual([]);
  expect([items.length, requests()]).toEqual([1, 3]);

  cluster.freeze();
  onTestFinished(() => cluster.thaw());
  for (const [plan, warnings] of [
    [destroy, [expect.stringMatching(/^The objects of .* 23 more could not be read/)]],
    [sync, []],
  ] as const) {
    requests = countRequests();
    expect(await hazardsOf(hostWith({ request: 500 }), plan)).toEqual(warnings);
    // Only the first requests, which go out together, are made at all.
    expect(requests()).toBeLessThanOrEqual(12);
  }
});

test('the wait says what it is for, and ends in plain success once that has gone', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('held', { finalizer })] },
  });
  await stage.sync();
  const { run, ended } = await stage.start(stage.intent('destroy'));
  await waitFor('the reason', () => outcomes(run).held === 'waiting for ConfigMap held to go');
  const path = `/api/v1/namespaces/${stage.namespace}/configmaps/held`;
  await plane.cluster().request('PATCH', path, { metadata: { finalizers: null } });
  expect(summarize(await ended)).toEqual({ tone: 'success', text: 'held destroyed' });
});

test('an object whose whole resource type has gone is gone', async () => {
  const group = 'NS.example.test';
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('kinds', { group })] },
  });
  await stage.sync();
  const served = `/apis/${stage.namespace}.example.test/v1`;
  await waitFor(
    'the CRD',
    async () => (await plane.cluster().request('GET', served)).status === 200,
  );
  stage.write({ 'helmfile.yaml': { releases: [release('kinds', { group, widget: true })] } });
  await waitFor('the Widget', async () => summarize(await stage.sync()).tone === 'success');
  expect(outcomes(await stage.destroy())).toEqual({ kinds: 'destroyed' });
});

test('what the user may not read is reported as not checked, and never as gone', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('web', { deployment: true })] },
  });
  await stage.sync();
  const kubectl = (...args: string[]) =>
    plane.cluster().kubectl([...args, `--namespace=${stage.namespace}`]);
  await kubectl('create', 'serviceaccount', 'deployer');
  await kubectl(
    'create',
    'role',
    'deployer',
    '--verb=*',
    '--resource=secrets,configmaps,deployments.apps',
  );
  await kubectl(
    'create',
    'rolebinding',
    'deployer',
    '--role=deployer',
    `--serviceaccount=${stage.namespace}:deployer`,
  );
  const token = await kubectl('create', 'token', 'deployer');
  stage.editKubeconfig(({ users }) => (users[0]!.user.token = token));
  expect(summarize(await stage.destroy())).toEqual({
    tone: 'warning',
    text: 'web destroyed, but could not check that everything is gone',
  });
});

test('a leftover keeps its reason through an outage, and is spared once another release has it', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('store', { keep: true })] },
  });
  await stage.sync();
  const { leftovers, list } = leftoversOf(stage, await stage.destroy());
  const target = stage.target('store');

  const useToken = async (token: string) => {
    let earlier = '';
    stage.editKubeconfig(({ users }) => {
      earlier = users[0]!.user.token;
      users[0]!.user.token = token;
    });
    stage.clusters.reload();
    await leftovers.refresh(target);
    return earlier;
  };
  const valid = await useToken('expired');
  expect(list('store')).toEqual([expect.stringContaining('could not check')]);
  await useToken(valid);
  expect(list('store')).toEqual([expect.stringContaining('kept by policy')]);

  const metadata = { annotations: { 'meta.helm.sh/release-name': 'renamed' } };
  await plane
    .cluster()
    .request('PATCH', `/api/v1/namespaces/${stage.namespace}/secrets/store-kept`, { metadata });
  await expect(leftovers.delete(target, leftovers.of(target)[0]!)).rejects.toThrow(
    /now belongs to the release \S+\/renamed/,
  );
  expect(await stage.exists('secrets', 'store-kept')).toBe(true);
});
