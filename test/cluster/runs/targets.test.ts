import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { confirmationOf } from '../../../client/src/plan/confirmation';
import { hazardsOf } from '../../../client/src/plan/guards/hazards';
import { prepare } from '../../../client/src/plan/prepare';
import { shellLine } from '../../../client/src/plan/shell-line';
import type { HelmfileAction } from '../../../client/src/plan/step-commands';
import { KnownSecrets } from '../../../client/src/programs/known-secrets';
import { deploy } from '../../../client/src/run/deploy';
import { checkListing } from '../../../client/src/run/execution/listing';
import { helmfileHas } from '../../../common/src/capabilities';
import { helmfileVersion } from '../../rig/tools';
import { useCluster } from './fixture';
import { newestHelm, addContext, helmVersions, outcomes, outputOf, release } from './stage';

const plane = useCluster();

describe.each(helmVersions)('under Helm %i', (version) => {
  test('a sub-helmfile with its own selectors is not dragged along', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        helmfiles: [
          {
            path: 'data.yaml.gotmpl',
            selectors: [],
            values: [{ suffix: 'x', password: 'open-sesame' }],
          },
        ],
        releases: [release('web')],
      },
      'data.yaml.gotmpl': { releases: [release('db-{{ .Values.suffix }}'), release('cache')] },
    });
    await stage.sync();
    await stage.helmfile('destroy', '--skip-charts', '-l', 'name=web');
    expect(await stage.statuses()).toEqual({});

    await expect(stage.sync(['web'])).rejects.toThrow(/would also act on .*db-x and .*cache/);
    const alone = await stage.sync(['db-x']);
    expect(await stage.statuses()).toEqual({ 'db-x': 'deployed' });
    expect(outputOf(alone)).not.toContain('open-sesame');

    await stage.sync();
    expect(outcomes(await stage.destroy(['web']))).toEqual({ web: 'destroyed' });
    expect(outcomes(await stage.destroy(['cache']))).toEqual({ cache: 'destroyed' });
    expect(await stage.statuses()).toEqual({ 'db-x': 'deployed' });
  });

  test('of one name in two namespaces or two contexts, only the chosen one goes', async () => {
    const homeless = { namespace: undefined };
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('web'),
          release('web', {}, { ...homeless, kubeContext: 'east' }),
          release('web', {}, { ...homeless, kubeContext: 'west' }),
        ],
      },
    });
    const [east, west] = [`${stage.namespace}-east`, `${stage.namespace}-west`];
    addContext(stage, 'east', east);
    addContext(stage, 'west', west);
    const installed = () =>
      Promise.all([undefined, east, west].map(async (one) => !!(await stage.statuses(one)).web));
    await stage.sync();
    await stage.helmfile('destroy', '--skip-charts', '-l', 'name=web');
    expect(await installed()).toEqual([false, false, false]);

    await expect(stage.sync(['east//web'])).rejects.toThrow(/would also act on west\/\/web/);
    await stage.sync(['east//web', 'west//web']);
    expect(await installed()).toEqual([false, true, true]);
    await stage.sync([`${stage.namespace}/web`]);
    await stage.destroy(['east//web']);
    expect(await installed()).toEqual([true, false, true]);
    await stage.destroy([`${stage.namespace}/web`]);
    expect(await installed()).toEqual([false, false, true]);
  });

  test('neither use-context nor an inherited variable redirects a run', async () => {
    const homeless = (name: string) => release(name, {}, { namespace: undefined });
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: ['a', 'b'].map(homeless) },
    });
    const elsewhere = `${stage.namespace}-elsewhere`;
    const use = (context: string) =>
      stage.editKubeconfig((config) => (config['current-context'] = context));
    addContext(stage, 'mine', stage.namespace);
    addContext(stage, 'elsewhere', elsewhere);
    use('mine');
    stage.env.HELMFILE_KUBE_CONTEXT = 'elsewhere';
    const flags = helmfileHas(helmfileVersion, 'flagVariables') ? [] : ['--kube-context=elsewhere'];
    await stage.helmfile(...flags, 'sync', '--skip-deps');
    expect(await stage.statuses(elsewhere)).toEqual({ a: 'deployed', b: 'deployed' });

    const synced = await stage.sync();
    expect(await stage.statuses()).toEqual({ a: 'deployed', b: 'deployed' });
    const { detail } = confirmationOf(synced.prepared, { file: 'helmfile.yaml' });
    expect(detail).toContain('HELMFILE_KUBE_CONTEXT is set');
    expect(outputOf(synced)).not.toContain('--kube-context');

    stage.spy.reset();
    stage.spy.hold('b');
    const { ended } = await stage.start(stage.intent('destroy', undefined, { concurrency: 1 }));
    await stage.spy.awaitStarts(1);
    use('elsewhere');
    stage.spy.letGo('b');
    expect(outcomes(await ended)).toEqual({ a: 'destroyed', b: 'destroyed' });
    expect(await stage.statuses(elsewhere)).toEqual({ a: 'deployed', b: 'deployed' });
  });
});

test('a step does not start where helmfile list disagrees with the plan', async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('a')] } });
  // The server's view lags behind the disk, as it does for a moment after a checkout.
  const stale = stage.deployment();
  const intent = stage.intent('sync');
  stage.host.load = async () => stale;
  stage.write({ 'helmfile.yaml': { releases: [release('a'), release('surprise')] } });
  expect(outcomes(await stage.execute(intent)).a).toMatch(
    /^not started: .*would act on \S+\/surprise/,
  );
  expect(await stage.statuses()).toEqual({});
});

test('a change to a file, a revision or the context while the dialog is open asks again', async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('a')] } });
  addContext(stage, 'other', 'default');
  const meanwhile = [
    () => stage.write({ 'helmfile.yaml': { releases: [release('a', { value: 'two' })] } }),
    () => stage.helm('install', 'a', './chart'),
    () => stage.editKubeconfig((config) => (config['current-context'] = 'other')),
  ];
  const asked: boolean[] = [];
  const run = await deploy(stage.host, stage.queue, stage.intent('sync'), {
    async confirm(intent, again) {
      const prepared = await prepare(stage.host, intent);
      asked.push(again);
      await meanwhile.shift()?.();
      return { ...prepared, typedNames: [] };
    },
  });
  expect(asked).toEqual([false, true, true, true]);
  expect(outcomes(run!)).toEqual({ a: 'deployed at revision 2' });
});

test('a release that a colleague upgrades during a destroy is spared', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('a'), release('b')] },
  });
  await stage.sync();
  stage.spy.reset();
  stage.spy.hold('b');
  const { ended } = await stage.start(stage.intent('destroy', undefined, { concurrency: 1 }));
  await stage.spy.awaitStarts(1);
  await stage.helm('upgrade', 'a', './chart');
  stage.spy.letGo('b');
  expect(outcomes(await ended).a).toMatch(/^not started: .*changed by someone else.*revision 2/);
  expect(await stage.statuses()).toEqual({ a: 'deployed' });
});

test('a destroy names its dependents and what else it takes, and its copied command works', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      releases: [
        release('db', { claim: true, group: 'NS.example.test' }),
        release('api', {}, { needs: ['db'] }),
        release('absent', {}, { needs: ['db'] }),
      ],
    },
  });
  await stage.sync(['api'], { includeNeeds: true });
  const prepared = await prepare(stage.host, stage.intent('destroy', ['db']));
  expect(prepared.plan.dependents.map(({ target }) => target.name)).toEqual(['api']);
  expect(await hazardsOf(stage.host, prepared.plan)).toEqual([
    expect.stringMatching(/deletes the CustomResourceDefinition widgets\./),
    expect.stringMatching(/deletes the PersistentVolumeClaim db-files/),
  ]);

  const line = shellLine(prepared, { dialect: 'posix', env: stage.env });
  await execa('sh', ['-c', line], { env: stage.env, extendEnv: false });
  expect(await stage.statuses()).toEqual({ api: 'deployed' });
});

test('a Namespace is not deleted from under a release that is never destroyed', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      releases: [
        release('spaces', { namespace: 'NS-inner' }),
        release(
          'db',
          {},
          { namespace: 'NS-inner', needs: ['NS/spaces'], labels: { tier: 'data' } },
        ),
      ],
    },
  });
  await stage.sync();
  const plan = await stage.plan(stage.intent('destroy', ['spaces']));
  expect(await hazardsOf(stage.host, plan)).toEqual([
    expect.stringMatching(/deletes the Namespace \S+-inner, with everything in it/),
    expect.stringMatching(/which you did not choose: \S+-inner\/db/),
  ]);
  stage.guards.neverDestroy = ['tier=data'];
  await expect(hazardsOf(stage.host, plan)).rejects.toThrow(
    /and with it db, which matches the guard/,
  );

  // Being synced in the same run is no consent to being deleted.
  const db = release('db', {}, { namespace: 'NS-inner', labels: { tier: 'data' } });
  stage.write({ 'helmfile.yaml': { releases: [release('spaces', {}, { installed: false }), db] } });
  await expect(stage.plan(stage.intent('sync'))).rejects.toThrow(/and with it db/);
});

test("a release's name among Helm's extra flags is refused", async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('web'), release('db')] },
  });
  await stage.sync();
  const destroy = ['--args=--no-hooks db'];
  await expect(stage.destroy(['web'], { args: { sync: [], destroy } })).rejects.toThrow(
    /are refused/,
  );
  await stage.helmfile('destroy', '--skip-charts', '-l', 'name=web', ...destroy);
  expect(await stage.statuses()).toEqual({});
});

test('the targets of more state files than helmfile can list at once are still checked', async () => {
  const files = Array.from({ length: 101 }, (_, index) => [
    `helmfile.d/${index}.yaml`,
    { releases: [release(`app-${index}`, {}, { chart: '../chart' })] },
  ]);
  const stage = await plane.stage(newestHelm, Object.fromEntries(files));
  const prepared = await prepare(stage.host, stage.intent('sync'));
  const action = prepared.plan.steps[0]!.action as HelmfileAction;
  const secrets = new KnownSecrets({ env: stage.env, args: [] }, prepared.plan.deployment);
  const check = () =>
    checkListing(prepared, action, 1, { signal: new AbortController().signal, secrets });
  expect((await check()).objection).toBeUndefined();
  stage.write({ 'helmfile.d/new.yaml': { releases: [release('surprise')] } });
  expect((await check()).objection).toMatch(/would act on \S+\/surprise\. /);
});

test('a guard that is set during a destroy holds for the steps that have not started', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('db'), release('web', {}, { needs: ['db'] })] },
  });
  await stage.sync();
  stage.spy.reset();
  stage.spy.hold('web');
  const { ended } = await stage.start(stage.intent('destroy'));
  await stage.spy.awaitStarts(1);
  stage.guards.neverDestroy = ['name=db'];
  stage.spy.letGo('web');
  expect(outcomes(await ended).db).toMatch(/^not started: .*never destroyed/);
  expect(await stage.statuses()).toEqual({ db: 'deployed' });
});
