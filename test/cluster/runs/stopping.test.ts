import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { membersOf } from '../../../client/src/programs/process-group';
import { summarize } from '../../../client/src/run/execution/summary';
import { takeUnseenResult } from '../../../client/src/run/keeper/keeper';
import { Run } from '../../../client/src/run/run';
import { waitFor } from '../../rig/processes';
import { useCluster } from './fixture';
import { helmVersions, hook, hookAction, newestHelm, outcomes, release, startHeld } from './stage';

const plane = useCluster();
const slowToDelete = (name: string) => release(name, { hook: 'pre-delete' });

describe.each(helmVersions)('under Helm %i', (version) => {
  test('Stop lets the running uninstall finish, where a signal would strand it', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('next'), slowToDelete('slow'), slowToDelete('bare')] },
    });
    await stage.sync();
    await stage.cutShort(
      'bare',
      'SIGINT',
      'helmfile',
      'destroy',
      '--skip-charts',
      '-l',
      'name=bare',
    );
    expect((await stage.statuses()).bare).toBe('uninstalling');
    expect((await stage.helmfile('sync', '--skip-deps', '-l', 'name=bare')).stderr).toContain(
      'has no deployed releases',
    );

    const { run, ended } = await stage.start(
      stage.intent('destroy', ['next', 'slow'], { concurrency: 1 }),
    );
    await stage.hookStarted('slow');
    run.end('wind-down');
    await waitFor('the reason', () =>
      /^waiting for the pre-delete hook Job slow-hook/.test(outcomes(run).slow!),
    );
    await stage.finishHook('slow');
    expect(outcomes(await ended)).toEqual({
      slow: 'destroyed, with 2 left behind',
      next: 'not started: the run was stopped',
    });
    expect(await stage.statuses()).toEqual({ bare: 'uninstalling', next: 'deployed' });
  });

  test('Interrupt leaves no helm behind, and the result names what is stuck', async () => {
    // With a release still queued in the same process, helmfile crashes on the signal.
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        hooks: [{ events: ['prepare'], command: 'true' }],
        releases: [slowToDelete('next'), slowToDelete('slow')],
      },
    });
    await stage.sync();
    const { run, ended } = await stage.start(
      stage.intent('destroy', undefined, { concurrency: 1 }),
    );
    await stage.hookStarted('slow');
    const [{ group }] = run.processes as [{ group: number }];
    run.end('interrupt');
    await ended;
    expect(await membersOf(group)).toEqual([]);
    expect(outcomes(run)).toEqual({
      slow: expect.stringMatching(/^failed, stuck uninstalling/),
      next: 'not started: the run was stopped',
    });
    expect(summarize(run).text).toContain(`${stage.namespace}/slow is stuck uninstalling`);
    expect(await stage.statuses()).toEqual({ slow: 'uninstalling', next: 'deployed' });
  });

  test('Stop lets the running upgrade of a sync finish, and starts no other', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: [release('slow', { hook: 'pre-install' }), release('next')] },
    });
    const { run, ended } = await stage.start(stage.intent('sync', undefined, { concurrency: 1 }));
    await stage.hookStarted('slow');
    run.end('wind-down');
    await stage.finishHook('slow');
    expect(outcomes(await ended)).toEqual({
      slow: 'deployed at revision 1',
      next: 'not started: the run was stopped',
    });
    expect(await stage.statuses()).toEqual({ slow: 'deployed' });
  });

  test('the limit of a running sync can be lowered', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: ['a', 'b', 'c', 'd'].map((name) => release(name)) },
    });
    stage.spy.hold('a', 'b');
    const { run, ended } = await stage.start(stage.intent('sync', undefined, { concurrency: 2 }));
    await stage.spy.awaitStarts(2);
    run.setLimit(1);
    stage.spy.letGo('a', 'b');
    expect(summarize(await ended).text).toBe('4 releases synced');
    const verbs = stage.spy.events().map((event) => event.split(' ')[0]);
    expect(verbs.join(' ')).toBe('start start end end start end start end');
  });

  test('a run goes on behind its gate when the window closes, and the next window can stop it', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': { releases: ['a', 'b', 'c'].map((name) => release(name)) },
    });
    const { run } = await startHeld(
      stage,
      'a',
      stage.intent('sync', undefined, { concurrency: 1 }),
    );
    run.keeper.channel.close();
    stage.spy.hold('b');
    stage.spy.letGo('a');
    await stage.spy.awaitStarts(2);

    const again = await Run.attach(stage.host, run.places);
    const ended = stage.queue.execute(again);
    await waitFor('the result of a', () => outcomes(again).a === 'deployed at revision 1');
    expect(outcomes(again)).toMatchObject({ b: 'running', c: 'waiting for helmfile to reach it' });
    again.end('wind-down');
    stage.spy.letGo('b');
    await ended;
    expect(outcomes(again)).toMatchObject({
      b: 'deployed at revision 1',
      c: 'not started: the run was stopped',
    });
    expect(await stage.statuses()).toEqual({ a: 'deployed', b: 'deployed' });
  });
});

test('Kill ends the whole group, and the result says that the install is pending', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('slow', { hook: 'pre-install' })] },
  });
  const { run, ended } = await stage.start(stage.intent('sync'));
  await stage.hookStarted('slow');
  const [{ group }] = run.processes as [{ group: number }];
  run.end('kill');
  expect(outcomes(await ended).slow).toMatch(/^failed, stuck pending-install/);
  expect(await membersOf(group)).toEqual([]);
});

test('after Stop, the releases that have not started run no hook', async () => {
  const hooks = [hook('presync', 'echo "$1" >> ran', hookAction('.Release.Name'))];
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: ['a', 'b', 'c'].map((name) => release(name, {}, { hooks })) },
  });
  const { run, letGo } = await startHeld(
    stage,
    'a',
    stage.intent('sync', undefined, { concurrency: 1 }),
  );
  run.end('wind-down');
  await waitFor('the keeper to hear of it', () =>
    run.log.lines().some(({ text }) => text.startsWith('Stopping')),
  );
  const stopped = 'not started: the run was stopped';
  expect(outcomes(await letGo())).toEqual({ a: 'deployed at revision 1', b: stopped, c: stopped });
  expect(readFileSync(join(stage.folder, 'ran'), 'utf8')).toBe('a\n');
});

test('a destroy that ends with no window leaves its result, leftovers included', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': { releases: [release('store', { keep: true })] },
  });
  await stage.sync();
  const { run, letGo } = await startHeld(stage, 'store', stage.intent('destroy'));
  run.keeper.channel.close();
  await letGo();
  const result = await waitFor('the result', () => takeUnseenResult(run.places));
  expect(result).toMatchObject({
    summary: 'store destroyed, with 1 left behind',
    leftovers: [{ leftovers: [{ cause: 'kept', ref: { name: 'store-kept' } }] }],
  });
  const again = await Run.attach(stage.host, run.places);
  expect([again.isOver, outcomes(again).store]).toEqual([true, 'destroyed, with 1 left behind']);
});
