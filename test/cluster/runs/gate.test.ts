// What moves while a run is under way: files, the kubeconfig and colleagues.
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { prepare } from '../../../client/src/plan/prepare';
import { deploy, retryOf } from '../../../client/src/run/deploy';
import { summarize } from '../../../client/src/run/execution/summary';
import { useCluster } from './fixture';
import {
  addContext,
  helmVersions,
  hook,
  hookAction,
  newestHelm,
  outcomes,
  release,
  startHeld,
} from './stage';

const plane = useCluster();
const homeless = (name, values = {}) => release(name, values, { namespace: undefined });
const read = (stage, file) => readFileSync(join(stage.folder, file), 'utf8');

describe.each(helmVersions)('under Helm %i', (version) => {
  test('a sub-helmfile that changes during a sync uninstalls nothing and installs no stranger', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { helmfiles: ['first.yaml', 'second.yaml'] },
      'first.yaml': { releases: [release('web')] },
      'second.yaml': { releases: [release('db')] },
    });
    await stage.helm('install', 'db', './chart');
    stage.guards.neverDestroy = ['name=db'];
    const { run, letGo } = await startHeld(stage, 'web', stage.intent('sync'));
    expect(statSync(run.places.folder).mode & 0o077).toBe(0);
    stage.write({
      'second.yaml': { releases: [release('db', {}, { installed: false }), release('stranger')] },
    });
    expect(outcomes(await letGo())).toEqual({
      web: 'deployed at revision 1',
      db: expect.stringMatching(/^failed: helmfile tried to uninstall \S+\/db in sandbox/),
    });
    expect(summarize(run)).toMatchObject({
      tone: 'error',
      text: expect.stringContaining('outside the plan'),
    });
    expect(stage.spy.started()).toEqual(['web']);
    expect(await stage.statuses()).toEqual({ web: 'deployed', db: 'deployed' });
  });

  test("a change of the context's namespace moves neither a sync nor a destroy", async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [homeless('db'), homeless('web')] },
    });
    const other = `${stage.namespace}-other`;
    const setNamespace = (namespace) =>
      stage.editKubeconfig(({ contexts }) => (contexts[0].context.namespace = namespace));
    setNamespace(other);
    await stage.helmfile('sync', '--skip-deps');
    const before = await stage.records(other);

    for (const [operation, first] of [
      ['sync', 'db'],
      ['destroy', 'web'],
    ]) {
      setNamespace(stage.namespace);
      const { letGo } = await startHeld(
        stage,
        first,
        stage.intent(operation, undefined, { concurrency: 1 }),
      );
      setNamespace(other);
      expect(summarize(await letGo()).tone).toBe('success');
      expect(Object.keys(await stage.statuses())).toHaveLength(operation === 'sync' ? 2 : 0);
    }
    expect(await stage.records(other)).toEqual(before);
  });

  test("a hook gets its release's context, and reaches another only if a setting names it", async () => {
    const script = `kubectl create configmap "$1" --dry-run=server -o jsonpath='{.metadata.namespace}' >> "$1"`;
    const hooks = [
      hook('presync', script, 'own'),
      hook('presync', `${script} --context prod`, 'prod'),
    ];
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('web', {}, { kubeContext: 'dev', hooks })] },
    });
    addContext(stage, 'dev', stage.namespace);
    addContext(stage, 'prod', 'kube-public');
    stage.editKubeconfig((config) => (config['current-context'] = 'prod'));
    expect(outcomes(await stage.sync()).web).toMatch(
      /^failed: hook[^]*helmfileWorkspace\.guards\.extraContexts/,
    );
    expect([read(stage, 'own'), read(stage, 'prod')]).toEqual([stage.namespace, '']);

    stage.guards.extraContexts = ['prod'];
    expect(outcomes(await stage.sync())).toEqual({ web: 'deployed at revision 1' });
    expect(read(stage, 'prod')).toBe('kube-public');
  });

  test("a colleague's upgrade or rollback is not taken for ours", async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('fails', { fail: 'not\ntoday' }),
          release('next'),
          release('late', {}, { needs: ['fails'] }),
        ],
      },
    });
    await Promise.all(
      ['fails', 'next', 'late'].map((name) => stage.helm('install', name, './chart')),
    );
    const { letGo } = await startHeld(
      stage,
      'fails',
      stage.intent('sync', undefined, { concurrency: 1 }),
    );
    await Promise.all([
      stage.helm('upgrade', 'fails', './chart'),
      stage.helm('upgrade', 'next', './chart'),
      stage.helm('rollback', 'late', '1'),
    ]);
    const byOthers = 'changed by someone else.*deployed at revision 2';
    expect(outcomes(await letGo())).toEqual({
      fails: expect.stringMatching(
        `^failed: UPGRADE FAILED: execution error.*not\ntoday\nIt was ${byOthers}`,
      ),
      next: expect.stringMatching(`^not started: .*${byOthers}`),
      late: expect.stringMatching(`^not started: helmfile stopped after .*\n.*${byOthers}`),
    });
  });

  test('each failed postsync hook fails its own release, and a retry runs it again', async () => {
    const hooks = [
      hook(
        'postsync',
        'echo "$1" >> ran; [ -e mended ] || { echo "$1 is unwell" >&2; exit 1; }',
        hookAction('.Release.Name'),
      ),
    ];
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('broken', { fail: 'never' }),
          release('a', {}, { hooks }),
          release('b', {}, { hooks }),
          release('fine'),
        ],
      },
    });
    const run = await stage.sync(undefined, { concurrency: 1 });
    expect(outcomes(run)).toEqual({
      broken: expect.stringMatching(/^failed: execution error .*never$/),
      a: expect.stringMatching(
        /^failed: hook.*a is unwell\nBefore that, it was deployed at revision 1/,
      ),
      b: expect.stringMatching(/^failed: hook.*b is unwell/),
      fine: 'deployed at revision 1',
    });
    expect(run.problems).toEqual([]);
    stage.write({ mended: '' });
    expect(outcomes(await stage.execute(retryOf(run)))).toMatchObject({
      a: 'deployed at revision 2',
      b: 'deployed at revision 2',
    });
    expect(read(stage, 'ran')).toBe('a\nb\na\nb\n');
  });

  test("an edit holds back the releases that it affects and brings a new plan, while a hook's file works", async () => {
    const reading = (name, more = {}) => release(name, {}, { values: [`${name}.yaml`], ...more });
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        hooks: [hook('prepare', 'echo "value: made-$$" > made.yaml')],
        releases: [release('first'), reading('edited'), reading('saved'), reading('made')],
      },
      ...Object.fromEntries(
        ['edited', 'saved', 'made'].map((name) => [`${name}.yaml`, 'value: old\n']),
      ),
    });
    stage.spy.hold('first');
    const [asked, runs] = [[], []];
    const deploying = deploy(
      stage.host,
      stage.queue,
      stage.intent('sync', undefined, { concurrency: 1 }),
      {
        async confirm(intent, again) {
          stage.service.recheckDisk();
          const prepared = await prepare(stage.host, intent);
          asked.push([again, prepared.plan.subjects.map(({ target }) => target.name).join()]);
          return { ...prepared, typedNames: [] };
        },
        queued: (run) => runs.push(run),
      },
    );
    await stage.spy.awaitStarts(1);
    stage.write({ 'edited.yaml': 'value: new\n', 'saved.yaml': 'value: old\n' });
    stage.spy.letGo('first');
    await deploying;
    expect(asked).toEqual([
      [false, 'first,edited,saved,made'],
      [true, 'edited'],
    ]);
    expect(runs.map(outcomes)).toEqual([
      {
        first: 'deployed at revision 1',
        edited: 'not started: edited.yaml has changed since you confirmed.',
        saved: 'deployed at revision 1',
        made: 'deployed at revision 1',
      },
      { edited: 'deployed at revision 1' },
    ]);
    expect((await stage.helm('get', 'values', 'made')).stdout).toMatch(/made-\d+/);
  });

  // helmfile before 1.1.8 takes the first base's `kubeContext`, and we take the last.
  test('a context that our model has wrong is refused', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('web', {}, { kubeContext: 'prod' })] },
    });
    addContext(stage, 'dev', 'default');
    addContext(stage, 'prod', 'default');
    const real = stage.deployment();
    stage.host.load = async () => ({
      ...real,
      releases: real.releases.map((one) => ({ ...one, kubeContext: 'dev' })),
    });
    expect(outcomes(await stage.sync()).web).toMatch(
      /^failed: helmfile tried to install or upgrade \S+ in prod/,
    );
    expect(await stage.statuses()).toEqual({});
  });

  test('what was not installed is not counted as destroyed', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('absent'), release('web')] },
    });
    await stage.helm('install', 'web', './chart');
    expect(summarize(await stage.destroy())).toEqual({
      tone: 'success',
      text: 'web destroyed; absent was not installed',
    });
  });
});

test("the state's helmBinary is the real Helm, and gets odd arguments and the user's variables unread", async () => {
  const odd = '$(touch pwned) `touch pwned`; * "';
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      helmBinary: './my helm',
      releases: [release('web', {}, { set: [{ name: 'value', value: odd }] })],
    },
    'my helm':
      '#!/bin/sh\necho "$1 $NODE_OPTIONS $ELECTRON_RUN_AS_NODE" >> calls\nexec helm "$@"\n',
  });
  chmodSync(join(stage.folder, 'my helm'), 0o755);
  stage.env.NODE_OPTIONS = '--no-such-option';
  expect(outcomes(await stage.sync())).toEqual({ web: 'deployed at revision 1' });
  expect(read(stage, 'calls')).toContain('upgrade --no-such-option \n');
  expect(JSON.parse((await stage.helm('get', 'values', 'web', '-o', 'json')).stdout).value).toBe(
    odd,
  );
});

test('without a gate, as on Windows, a run is checked before each step and claims no more than it knows', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('a'), release('b')] },
  });
  stage.host.hasGate = false;
  expect(summarize(await stage.sync())).toEqual({ tone: 'success', text: 'a and b synced' });
  stage.write({ 'helmfile.yaml': { releases: [release('a'), release('b', { fail: 'no b' })] } });
  expect(outcomes(await stage.sync())).toEqual({
    a: expect.stringMatching(
      /^could not be checked: It is deployed at revision 2, but helmfile failed/,
    ),
    b: expect.stringMatching(/^failed: .*no b/),
  });
  expect(outcomes(await stage.destroy())).toEqual({ a: 'destroyed', b: 'destroyed' });
});

test('a run whose gate cannot be set up does not start, and says why', async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('web')] } });
  stage.host.storageFolder = join(stage.folder, 'helmfile.yaml');
  expect(outcomes(await stage.sync()).web).toMatch(/^not started: .*could not be started.*ENOTDIR/);
  expect(await stage.statuses()).toEqual({});
});
