import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { retryOf } from '../../../client/src/run/deploy';
import { summarize } from '../../../client/src/run/execution/summary';
import { helmfileHas, isWithin } from '../../../common/src/capabilities';
import { freePort, waitFor } from '../../rig/processes';
import { helmfileVersion } from '../../rig/tools';
import { useCluster } from './fixture';
import { helmVersions, hookAction, newestHelm, outcomes, outputOf, release } from './stage';

const plane = useCluster();
const inFolder = (name: string) => release(name, {}, { chart: '../chart' });

describe.each(helmVersions)('under Helm %i', (version) => {
  test('sync and destroy keep to the limit, in a helmfile.d too, and remove dependents first', async () => {
    const stage = await plane.stage(version, {
      'helmfile.d/1.yaml': { releases: [inFolder('db'), { ...inFolder('api'), needs: ['db'] }] },
      'helmfile.d/2.yaml': { releases: ['a', 'b', 'c'].map(inFolder) },
    });
    const { spy } = stage;

    if (helmfileHas(helmfileVersion, 'parallelFolders')) {
      // Bare helmfile gives each file a pool of its own.
      spy.hold('db', 'a');
      const bare = stage.helmfile(
        'sync',
        '--skip-deps',
        '--concurrency=1',
        '-l',
        'name=db',
        '-l',
        'name=a',
      );
      await spy.awaitStarts(2);
      spy.letGo('db', 'a');
      await bare;
      expect(spy.mostAtOnce()).toBe(2);
    }

    spy.reset();
    spy.hold('a', 'b', 'c');
    const syncing = await stage.start(stage.intent('sync', undefined, { concurrency: 2 }));
    await spy.awaitStarts(4);
    const phases = () => syncing.run.plan.subjects.map((one) => syncing.run.progressOf(one).phase);
    await waitFor('the rows', () => phases().sort().join() === 'done,done,running,running,waiting');
    spy.letGo('a', 'b', 'c');
    expect(summarize(await syncing.ended)).toEqual({ tone: 'success', text: '5 releases synced' });
    expect(spy.mostAtOnce()).toBe(2);

    spy.reset();
    spy.hold('c', 'b');
    const destroying = await stage.start(stage.intent('destroy', undefined, { concurrency: 1 }));
    await spy.awaitStarts(1);
    destroying.run.setLimit(2);
    await spy.awaitStarts(2);
    spy.letGo('c', 'b');
    expect(summarize(await destroying.ended)).toEqual({
      tone: 'success',
      text: '5 releases destroyed',
    });
    expect(spy.mostAtOnce()).toBe(2);
    expect(spy.events().slice(-4)).toEqual(['start api', 'end api', 'start db', 'end db']);
    expect(await stage.statuses()).toEqual({});
  });

  test('a parallel destroy shows every failure, holds back only their needs, and retries the rest', async () => {
    // Each of the two hooks takes a lock, as uninstalls that share a resource do.
    const locking = {
      needs: ['db'],
      hooks: [
        { events: ['preuninstall'], command: 'sh', args: ['lock.sh', hookAction('.Release.Name')] },
      ],
    };
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          release('db'),
          release('a', {}, locking),
          release('b', {}, locking),
          release('other'),
        ],
      },
      'lock.sh': `touch "$1.wants"
[ -e alone ] && exit 0
until [ -e a.wants ] && [ -e b.wants ]; do sleep 0.05; done
echo "$1 lost the lock" >&2; exit 1`,
    });
    await stage.sync();

    const bare = await stage.helmfile('destroy', '--skip-charts', '-l', 'name!=other');
    const printsFirstAlone = isWithin(helmfileVersion, { since: '1.3.1' });
    expect(new Set(bare.stderr.match(/\w lost the lock/g)).size).toBe(printsFirstAlone ? 1 : 2);

    const run = await stage.destroy(undefined, { concurrency: 0 });
    expect(outcomes(run)).toEqual({
      a: expect.stringMatching(/^failed: .*a lost the lock/),
      b: expect.stringMatching(/^failed: .*b lost the lock/),
      db: expect.stringMatching(/^not started: held back, since .* is not gone/),
      other: 'destroyed',
    });
    expect(summarize(run)).toEqual({
      tone: 'error',
      text: 'other destroyed; b and a failed; db not started',
    });

    stage.write({ alone: '' });
    stage.spy.reset();
    const retried = await stage.execute(retryOf(run, 1));
    expect(outcomes(retried)).toEqual({ a: 'destroyed', b: 'destroyed', db: 'destroyed' });
    expect(stage.spy.mostAtOnce()).toBe(1);
  });

  test("a sync gives each failure Helm's own reason, and uninstalls what should be absent", async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('old'), release('atomic')] },
    });
    await stage.sync();
    stage.write({
      'helmfile.yaml': {
        releases: [
          release('old', {}, { installed: false }),
          release('first', { fail: 'no first today' }),
          release('second', { fail: 'the key is hunter2-of-ours' }),
          release('invalid', { invalid: true }),
          release('atomic', { invalid: true }, { atomic: true }),
          release('fine'),
          release('late', {}, { needs: ['first'] }),
        ],
      },
    });
    stage.env.API_TOKEN = 'hunter2-of-ours';
    const args = { sync: ['--set', 'value=private-text'], destroy: [] };
    const run = await stage.sync(undefined, { concurrency: 1, args });
    expect(outcomes(run)).toEqual({
      old: 'destroyed',
      first: expect.stringMatching(/^failed: execution error .*no first today$/),
      second: expect.stringMatching(/^failed: execution error .*the key is \*\*\*$/),
      invalid: expect.stringMatching(/^failed: .*"invalid_INVALID" is invalid/),
      atomic: expect.stringMatching(/^failed: .*has been rolled back.*"atomic_INVALID" is invalid/),
      fine: 'deployed at revision 1',
      late: expect.stringMatching(/^not started: helmfile stopped after .* failed$/),
    });
    expect(outputOf(run)).toContain('Upgrading release=fine');
    expect(outputOf(run)).not.toMatch(/hunter2|private-text/);
  });
});

test('runs that share a release queue, and others go side by side', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: ['a', 'b'].map((name) => release(name)) },
  });
  stage.spy.hold('a');
  const first = await stage.start(stage.intent('sync', ['a']));
  const second = await stage.start(stage.intent('destroy', ['a']));
  const third = await stage.start(stage.intent('destroy', ['a']));
  expect(outcomes(await stage.sync(['b']))).toEqual({ b: 'deployed at revision 1' });
  expect([second.run.state, stage.queue.blockerOf(second.run)]).toEqual(['queued', first.run]);

  third.run.end('wind-down');
  expect(outcomes(await third.ended)).toEqual({ a: 'not started: the run was stopped' });
  stage.spy.letGo('a');
  // Its confirmation said "not installed", which no longer holds.
  expect((await second.ended).state).toBe('outdated');
  expect(await stage.statuses()).toEqual({ a: 'deployed', b: 'deployed' });
});

test("a state's own hooks run once, and a failed one is not hidden by releases that succeeded", async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      hooks: [
        { events: ['prepare'], command: 'sh', args: ['-c', 'echo prepare >> hooks.txt'] },
        { events: ['cleanup'], command: 'sh', args: ['-c', 'echo "no tidying" >&2; exit 1'] },
      ],
      releases: [release('a'), release('b')],
    },
  });
  const synced = await stage.sync();
  expect(summarize(synced)).toEqual({
    tone: 'warning',
    text: 'a and b synced; the command reported an error',
  });
  expect(synced.problems).toEqual([expect.stringContaining('no tidying')]);

  const run = await stage.destroy();
  expect(run.plan.notes).toEqual([expect.stringContaining('share one helmfile process')]);
  expect(outcomes(run)).toEqual({ a: 'destroyed', b: 'destroyed' });
  expect(readFileSync(join(stage.folder, 'hooks.txt'), 'utf8')).toBe('prepare\nprepare\n');
});

test('a quiet sync says which Pod it waits for', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('web', { deployment: true })] },
  });
  const { run, ended } = await stage.start(stage.intent('sync', undefined, { wait: true }));
  await waitFor('the reason', () =>
    /^waiting for Deployment web \(Pod web-\S+: Pending\)/.test(outcomes(run).web!),
  );
  run.end('interrupt');
  expect(outcomes(await ended).web).toMatch(/^failed/);
  expect(await stage.statuses()).toEqual({ web: 'failed' });
});

test('trouble outside any release is told as it is', async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('web')] } });
  stage.guards.readOnly = true;
  await expect(stage.sync()).rejects.toThrow(/Read-only mode is on/);
  stage.guards.readOnly = false;

  const programs = stage.host.programs();
  programs.helmfile = 'no-such-helmfile';
  expect(outcomes(await stage.sync()).web).toMatch(
    /^not started: .*"no-such-helmfile" was not found/,
  );
  programs.helmfile = 'helmfile';

  stage.write({ 'helmfile.yaml': { releases: [release('web', {}, { values: ['absent.yaml'] })] } });
  const broken = await stage.sync();
  expect(outcomes(broken).web).toMatch(/values file matching "absent.yaml" does not exist/);
  expect(summarize(broken).tone).toBe('error');

  stage.write({ 'helmfile.yaml': { releases: [release('web')] } });
  const port = await freePort();
  stage.editKubeconfig(
    ({ clusters }) => (clusters[0]!.cluster.server = `https://127.0.0.1:${port}`),
  );
  const blind = await stage.destroy();
  expect(outcomes(blind).web).toMatch(/^not started: .*unreachable/i);
  expect(summarize(blind).tone).toBe('error');
});
