// A destroy of many releases shares helmfile processes, and still goes release by release.
import { describe, expect, test } from 'vitest';
import { startCluster } from '../../rig/cluster';
import { useCluster } from './fixture';
import {
  newestHelm,
  createStage,
  helmVersions,
  outcomes,
  outputOf,
  release,
  startHeld,
} from './stage';

const plane = useCluster();
const names = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const processesOf = (run) => outputOf(run).match(/^\$ helmfile/gm).length;

describe.each(helmVersions)('under Helm %i', (version) => {
  test('it keeps its order, its Stop and its proof of removal', async () => {
    const stage = await plane.stage(version, {
      'helmfile.yaml': {
        releases: [
          ...names('db', 4).map((name) => release(name)),
          ...names('web', 4).map((name, index) =>
            release(name, index === 0 ? { finalizer: 'example.test/hold' } : {}, {
              needs: [`db${index}`],
            }),
          ),
        ],
      },
    });
    await stage.sync();
    stage.settings.verifyTimeout = 1;
    const { run, letGo } = await startHeld(
      stage,
      'db2',
      stage.intent('destroy', undefined, { concurrency: 1 }),
    );
    run.end('wind-down');
    expect(outcomes(await letGo())).toMatchObject({
      web0: 'destroyed, with 1 left behind',
      db3: 'destroyed',
      db2: 'destroyed',
      db1: 'not started: the run was stopped',
    });
    expect(stage.spy.started()).toEqual(['web3', 'web2', 'web1', 'web0', 'db3', 'db2']);
    expect(stage.spy.mostAtOnce()).toBe(1);
    expect(processesOf(run)).toBe(2);
    expect(await stage.statuses()).toEqual({ db0: 'deployed', db1: 'deployed' });
  });
});

test('where helmfile orders releases otherwise than we expect, each gets its own process', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      releases: [
        release('a', {}, { needs: ['d'] }),
        ...['b', 'c', 'd'].map((name) => release(name)),
      ],
    },
  });
  await stage.sync();
  const real = stage.deployment();
  stage.host.load = async () => ({
    ...real,
    releases: real.releases.map((one) => ({ ...one, needs: [] })),
  });
  const run = await stage.destroy(undefined, { concurrency: 1 });
  expect(new Set(Object.values(outcomes(run)))).toEqual(new Set(['destroyed']));
  expect(processesOf(run)).toBe(5);
});

test('with a frozen API server, a destroy gives up once', async ({ onTestFinished }) => {
  const cluster = await startCluster({ exclusive: true, controllers: false });
  onTestFinished(() => cluster.stop());
  const stages = await Promise.all(
    helmVersions.map((version) =>
      createStage(cluster, version, {
        'helmfile.yaml': { releases: names('app', 5).map((name) => release(name)) },
      }),
    ),
  );
  onTestFinished(() => stages.forEach((stage) => stage.dispose()));
  await Promise.all(stages.map((stage) => stage.sync()));
  const held = await Promise.all(
    stages.map((stage) =>
      startHeld(stage, 'app4', stage.intent('destroy', undefined, { concurrency: 1 })),
    ),
  );
  cluster.freeze();
  const runs = await Promise.all(held.map(({ letGo }) => letGo())).finally(() => cluster.thaw());
  for (const [index, run] of runs.entries()) {
    const { app4, ...rest } = outcomes(run);
    expect(app4).toMatch(/^could not be checked: Helm failed/);
    // One and the same answer stands for all, and Helm was not tried again.
    expect([...new Set(Object.values(rest))]).toEqual([
      expect.stringMatching(/^not started: The cluster could not be asked/),
    ]);
    expect(stages[index].spy.started()).toEqual(['app4']);
  }
});
