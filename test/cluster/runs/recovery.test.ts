import { describe, expect, test } from 'vitest';
import type { KubeObject } from '../../../client/src/cluster/model/objects';
import { pack, unpack } from '../../../client/src/cluster/releases/payload';
import type { ReleaseOrder } from '../../../client/src/plan/model/plan';
import { diagnose, orderFor } from '../../../client/src/recovery/diagnosis';
import type { RemedyId } from '../../../client/src/recovery/remedies';
import { takeBackOf } from '../../../client/src/recovery/take-back';
import { adviceFor } from '../../../client/src/run/advice';
import { waitFor } from '../../rig/processes';
import { useCluster } from './fixture';
import { newestHelm, helmVersions, outcomes, release, type Stage } from './stage';

const plane = useCluster();
const stateOf = (...names: string[]) => ({
  'helmfile.yaml': { releases: names.map((name) => release(name)) },
});
const each = (names: string[], work: (name: string) => Promise<unknown>) =>
  Promise.all(names.map(work));

async function diagnosisOf(stage: Stage, name: string) {
  const declared = stage.deployment().releases.find((one) => one.name === name);
  return (await diagnose(stage.clusters, stage.target(name), declared))!;
}

async function offered(stage: Stage, name: string): Promise<RemedyId[]> {
  return (await diagnosisOf(stage, name)).remedies.map(({ id }) => id);
}

/** One run that gives each release its remedy. */
async function remedy(stage: Stage, choices: Record<string, RemedyId>) {
  const orders = Object.entries(choices).map(async ([name, id]) => {
    const diagnosis = await diagnosisOf(stage, name);
    return orderFor(
      diagnosis,
      diagnosis.remedies.find((one) => one.id === id)!,
    );
  });
  return stage.orders(await Promise.all(orders));
}

/** Gives a release a history up to revision `last`, much faster than as many upgrades would. */
async function copyRevision(stage: Stage, name: string, last: number) {
  const secrets = `/api/v1/namespaces/${stage.namespace}/secrets`;
  const recordName = (revision: number) => `sh.helm.release.v1.${name}.v${revision}`;
  const { request } = plane.cluster();
  const first = (await request('GET', `${secrets}/${recordName(1)}`)).body as KubeObject;
  const content = await unpack(first);
  await request('DELETE', `${secrets}/${recordName(1)}`);
  for (let version = 1; version <= last; version++) {
    const status = version === last ? 'deployed' : 'superseded';
    const labels = { ...first.metadata.labels, status, version: String(version) };
    const info = { ...(content.info as object), status };
    const data = { release: await pack({ ...content, version, info }, 'Secret') };
    await request('POST', secrets, {
      ...first,
      metadata: { name: recordName(version), labels },
      data,
    });
  }
}

describe.each(helmVersions)('under Helm %i', (version) => {
  test('failed, before and after a good revision', async () => {
    const stage = await plane.stage(version, stateOf('new1', 'new2', 'old1', 'old2', 'doomed'));
    await each(['old1', 'old2'], (name) => stage.helm('install', name, './chart'));
    await each(['new1', 'new2', 'old1', 'old2', 'doomed'], (name) =>
      stage.helm('upgrade', '--install', name, './chart', '--set=invalid=true'),
    );
    expect((await stage.helm('rollback', 'new1')).exitCode).toBe(1);

    expect(await offered(stage, 'new1')).toEqual(['sync', 'reinstall']);
    expect(await offered(stage, 'old1')).toEqual(['sync', 'roll-back']);
    expect((await diagnosisOf(stage, 'old1')).story).toMatch(
      /Revision 2 failed .*is invalid.*Revision 1 was the last good/,
    );
    const run = await stage.execute(
      await remedy(stage, { new1: 'sync', new2: 'reinstall', old1: 'sync', old2: 'roll-back' }),
    );
    expect(outcomes(run)).toEqual({
      new1: 'deployed at revision 2',
      new2: 'deployed at revision 1',
      old1: 'deployed at revision 3',
      old2: 'deployed at revision 3',
    });
    expect(outcomes(await stage.destroy(['doomed']))).toEqual({ doomed: 'destroyed' });
    expect(outcomes(await stage.destroy(['doomed']))).toEqual({ doomed: 'was not installed' });
  });

  test('pending', async () => {
    const [installs, upgrades] = [
      ['new1', 'new2', 'doomed'],
      ['old1', 'old2', 'old3'],
    ];
    const stage = await plane.stage(version, stateOf(...installs, ...upgrades, 'back'));
    await each(upgrades, (name) => stage.helm('install', name, './chart'));
    await stage.helm('install', 'back', './chart', '--set=hook=pre-rollback');
    await stage.helm('upgrade', 'back', './chart', '--reset-values');
    await Promise.all([
      each(installs, (name) =>
        stage.cutShort(
          name,
          'SIGKILL',
          'helm',
          'install',
          name,
          './chart',
          '--set=hook=pre-install',
        ),
      ),
      each(upgrades, (name) =>
        stage.cutShort(
          name,
          'SIGKILL',
          'helm',
          'upgrade',
          name,
          './chart',
          '--set=hook=pre-upgrade',
        ),
      ),
      stage.cutShort('back', 'SIGKILL', 'helm', 'rollback', 'back', '1'),
    ]);
    expect(await stage.statuses()).toMatchObject({
      new1: 'pending-install',
      old1: 'pending-upgrade',
      back: 'pending-rollback',
    });
    const bare = await stage.helmfile('sync', '--skip-deps', '-l', 'name=old1');
    expect(adviceFor(bare.stderr)?.help).toBe('recover');
    await expect(stage.sync(['old1'])).rejects.toThrow(/old1 is pending-upgrade/);

    expect(await offered(stage, 'new1')).toEqual(['mark-failed', 'uninstall']);
    expect(await offered(stage, 'old1')).toEqual(['mark-failed', 'roll-back', 'uninstall']);
    expect(await diagnosisOf(stage, 'old1')).toMatchObject({
      story: expect.stringContaining('Still running: the pre-upgrade hook Job old1-hook'),
      warning: expect.stringContaining('may still be at work'),
    });
    const intent = await remedy(stage, {
      ...{ new1: 'mark-failed', new2: 'uninstall' },
      ...{ old1: 'mark-failed', old2: 'roll-back', old3: 'uninstall', back: 'mark-failed' },
    });
    expect(outcomes(await stage.execute(intent))).toEqual({
      new1: 'deployed at revision 2',
      new2: expect.stringMatching(/^destroyed/),
      old1: 'deployed at revision 3',
      old2: 'deployed at revision 3',
      old3: expect.stringMatching(/^destroyed/),
      back: 'deployed at revision 4',
    });
    await expect(stage.execute(intent)).rejects.toThrow(/has changed since this remedy was chosen/);
    expect(outcomes(await stage.destroy(['doomed'])).doomed).toMatch(/^destroyed/);
    expect(await stage.statuses()).toEqual({
      new1: 'deployed',
      old1: 'deployed',
      old2: 'deployed',
      back: 'deployed',
    });
  });

  test('uninstalling', async () => {
    const names = ['finish', 'skip', 'back', 'forget'];
    const stage = await plane.stage(version, stateOf(...names));
    await each(names, async (name) => {
      await stage.helm('install', name, './chart', '--set=hook=pre-delete');
      await stage.cutShort(name, 'SIGINT', 'helm', 'uninstall', name);
    });
    await expect(stage.sync(['back'])).rejects.toThrow(/back is uninstalling/);
    // The age of an uninstall comes from here, since Helm may leave the label's time as it was.
    expect((await diagnosisOf(stage, 'back')).record.payload?.info.deleted).toBeGreaterThan(0);
    expect(await offered(stage, 'back')).toEqual([
      'finish-uninstall',
      'finish-without-hooks',
      'roll-back',
      'forget',
    ]);

    await stage.deleteHook('finish');
    const { ended } = await stage.start(
      await remedy(stage, {
        finish: 'finish-uninstall',
        skip: 'finish-without-hooks',
        back: 'roll-back',
        forget: 'forget',
      }),
    );
    await stage.hookStarted('finish');
    await stage.finishHook('finish');
    expect(outcomes(await ended)).toEqual({
      finish: expect.stringMatching(/^destroyed/),
      skip: expect.stringMatching(/^destroyed/),
      back: 'deployed at revision 2',
      forget: expect.stringMatching(/^its records are deleted, with \d left behind/),
    });
    expect(await stage.statuses()).toEqual({ back: 'deployed' });
    expect(await Promise.all(names.map((name) => stage.exists('configmaps', name)))).toEqual([
      false,
      false,
      true,
      true,
    ]);
  });

  test('a rollback keeps as many revisions as the state says, and all where none does', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { helmDefaults: { historyMax: 12 }, releases: [release('web')] },
    });
    const names = ['web', 'stray'];
    await each(names, async (name) => {
      await stage.helm('install', name, './chart');
      await copyRevision(stage, name, 14);
    });
    const moves = [{ kind: 'roll-back' as const, revision: 13 }];
    await stage.execute(stage.orders(names.map((name) => ({ target: stage.target(name), moves }))));
    const kept = names.map(async (name) => {
      const revisions = await stage.clusters.records.revisions(stage.target(name));
      return [revisions.length, revisions.at(-1)?.revision];
    });
    expect(await Promise.all(kept)).toEqual([
      [12, 15],
      [15, 15],
    ]);
  });

  test('fields that kubectl has changed are taken back', async () => {
    const names = ['web', 'back'];
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        helmDefaults: { syncArgs: ['--description=shipped'] },
        releases: [...names.map((name) => release(name, { deployment: true })), release('calm')],
      },
    });
    const kubectl = (...args: string[]) =>
      plane.cluster().kubectl(['-n', stage.namespace, ...args]);
    const images = () =>
      kubectl(
        'get',
        'deployments',
        '-o=jsonpath={.items[*].spec.template.spec.containers[*].image}',
      );
    await each(names, async (name) => {
      await stage.helm('install', name, './chart', '--set=deployment=true');
      await kubectl('set', 'image', `deployment/${name}`, 'main=hotfix');
    });
    const synced = await stage.sync(['web', 'calm']);
    const moves = [{ kind: 'roll-back' as const, revision: 1 }];
    const rolled = await stage.execute(stage.orders([{ target: stage.target('back'), moves }]));
    if (version === 3) {
      expect(outcomes(synced).web).toBe('deployed at revision 2');
      expect([takeBackOf(synced), takeBackOf(rolled), await images()]).toEqual([
        undefined,
        undefined,
        'app app',
      ]);
      return;
    }

    const field =
      '.spec.template.spec.containers[name="main"].image of Deployment web (managed by kubectl-set)';
    expect(adviceFor(outcomes(synced).web!)?.sentence).toContain(field);
    const { remedies } = await diagnosisOf(stage, 'web');
    expect(remedies.map(({ title, effect }) => [title, effect.includes(field)])).toEqual([
      ['Sync and Take Fields Back', true],
      ['Roll Back and Take Fields Back', true],
    ]);

    const forced = await stage.execute(takeBackOf(synced)!);
    expect(forced.prepared.warnings).toEqual([expect.stringContaining(`takes back ${field}`)]);
    expect(outcomes(forced)).toEqual({ web: 'deployed at revision 3' });
    const record = await stage.clusters.records.read(stage.target('web'));
    expect(record?.payload?.info.description).toContain('shipped');
    expect(outcomes(await stage.execute(takeBackOf(rolled)!))).toEqual({
      back: 'deployed at revision 3',
    });
    expect(await images()).toBe('app app');
  });

  test('uninstalled, with its history kept', async () => {
    const stage = await plane.stage(version, stateOf('purge', 'again'));
    await each(['purge', 'again'], async (name) => {
      await stage.helm('install', name, './chart');
      await stage.helm('uninstall', name, '--keep-history');
    });
    expect((await stage.helmfile('destroy', '--skip-charts')).exitCode).toBe(0);
    expect(await stage.statuses()).toEqual({ purge: 'uninstalled', again: 'uninstalled' });

    expect(await offered(stage, 'purge')).toEqual(['purge', 'sync']);
    const run = await stage.execute(await remedy(stage, { purge: 'purge', again: 'sync' }));
    expect(outcomes(run)).toEqual({
      purge: 'its records are deleted',
      again: 'deployed at revision 2',
    });
    expect(await stage.statuses()).toEqual({ again: 'deployed' });
  });
});

test("a colleague's deploy that finishes while the dialog is open is left alone", async () => {
  const stage = await plane.stage(newestHelm, stateOf('web'));
  const colleague = stage.helm('install', 'web', './chart', '--set=hook=pre-install');
  await stage.hookStarted('web');
  await waitFor('its record', async () => (await stage.statuses()).web);
  const intent = await remedy(stage, { web: 'uninstall' });
  await stage.finishHook('web');
  await colleague;
  await expect(stage.execute(intent)).rejects.toThrow(
    /is now deployed at revision 1. Nothing was done/,
  );
});

test('a release that no file declares is rolled back and uninstalled under the same guards', async () => {
  const stage = await plane.stage(3, stateOf('declared'));
  await stage.helm('install', 'stray', './chart');
  await stage.helm('upgrade', 'stray', './chart', '--set=value=two');
  const target = stage.target('stray');
  const back = await stage.execute(
    stage.orders([{ target, moves: [{ kind: 'roll-back', revision: 1 }] }]),
  );
  expect(outcomes(back)).toEqual({ stray: 'deployed at revision 3' });

  const removal = stage.orders([{ target, moves: [{ kind: 'uninstall', hooks: true }] }]);
  stage.guards.neverDestroy = ['name=stray'];
  await expect(stage.execute(removal)).rejects.toThrow(/never destroyed/);
  stage.guards.neverDestroy = [];
  expect(outcomes(await stage.execute(removal))).toEqual({ stray: 'destroyed' });
});

test("a value of the sync's arguments is masked when the sync is not the first step", async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('web')] } });
  await stage.sync();
  const order: ReleaseOrder = {
    target: stage.target('web'),
    moves: [{ kind: 'mark-failed' }, { kind: 'sync' }],
  };
  const args = { sync: ['--set', 'fail=open-sesame'], destroy: [] };
  const run = await stage.execute(stage.orders([order], { args }));
  expect(outcomes(run).web).toMatch(/^failed: .*execution error.*\*\*\*$/);
});
