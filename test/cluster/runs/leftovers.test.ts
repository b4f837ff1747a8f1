import { describe, expect, test } from 'vitest';
import { Leftovers } from '../../../client/src/recovery/leftovers';
import { summarize } from '../../../client/src/run/execution/summary';
import { labelOf, reasonOf } from '../../../client/src/run/removal/leftover';
import type { Run } from '../../../client/src/run/run';
import { waitFor } from '../../rig/processes';
import { useCluster } from './fixture';
import { helmVersions, outcomes, release, type Stage } from './stage';

const plane = useCluster();
const finalizer = 'example.test/hold';

function leftoversOf(stage: Stage, run: Run) {
  const leftovers = new Leftovers(() => stage.clusters, { get: () => [], set: async () => {} });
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

describe.each(helmVersions)('under Helm %i', (version) => {
  test('a finalizer is named, holds back what the release needs, and can be removed', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('bare', { finalizer }),
          release('operator'),
          release('held', { finalizer }, { needs: ['operator'] }),
        ],
      },
    });
    await stage.sync();
    expect((await stage.helmfile('destroy', '--skip-charts', '-l', 'name=bare')).exitCode).toBe(0);
    expect(await stage.exists('configmaps', 'bare')).toBe(true);

    stage.settings.verifyTimeout = 1;
    const run = await stage.destroy(['held', 'operator']);
    expect(summarize(run)).toEqual({
      tone: 'warning',
      text: 'held destroyed, with 1 left behind; operator not started',
    });
    const { leftovers, list } = leftoversOf(stage, run);
    expect(list('held')).toEqual([`ConfigMap held: finalizer ${finalizer}`]);

    const target = stage.target('held');
    await leftovers.removeFinalizers(target, leftovers.of(target)[0]!);
    expect(list('held')).toEqual([]);
    expect(await stage.exists('configmaps', 'held')).toBe(false);
  });

  test('orphans, kept objects, hook objects and claims are listed with their reasons', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('orphans', { deployment: true }, { cascade: 'orphan' }),
          release('store', { statefulSet: true, keep: true, hookObject: true }),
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
    const { leftovers, list } = leftoversOf(stage, run);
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
  });
});

test('the wait says what it is for, and ends in plain success once that has gone', async () => {
  const stage = await plane.stage(4, {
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
  const stage = await plane.stage(4, {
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
  const stage = await plane.stage(4, {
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
  const stage = await plane.stage(4, {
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
