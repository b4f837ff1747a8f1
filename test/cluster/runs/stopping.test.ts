import { describe, expect, test } from 'vitest';
import { membersOf } from '../../../client/src/programs/process-group';
import { summarize } from '../../../client/src/run/execution/summary';
import { waitFor } from '../../rig/processes';
import { useCluster } from './fixture';
import { helmVersions, outcomes, release } from './stage';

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
});

test('Kill ends the whole group, and the result says that the install is pending', async () => {
  const stage = await plane.stage(4, {
    'helmfile.yaml': { releases: [release('slow', { hook: 'pre-install' })] },
  });
  const { run, ended } = await stage.start(stage.intent('sync'));
  await stage.hookStarted('slow');
  const [{ group }] = run.processes as [{ group: number }];
  run.end('kill');
  expect(outcomes(await ended).slow).toMatch(/^failed, stuck pending-install/);
  expect(await membersOf(group)).toEqual([]);
});
