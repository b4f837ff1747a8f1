// A sync and a destroy of 100 releases, through a run and through bare helmfile.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import assert from 'node:assert/strict';
import { delimiter } from 'node:path';
import { summarize } from '../../client/src/run/execution/summary';
import { createStage, release } from '../cluster/runs/stage';
import { startCluster } from '../rig/cluster';
import { waitFor } from '../rig/processes';
import { median, milliseconds, timed, type Row } from './measure';

const count = 100;
const concurrency = 4;
const rounds = 3;

export async function run(): Promise<Row[]> {
  const cluster = await startCluster();
  const releases = Array.from({ length: count }, (_, index) => release(`app-${index}`));
  const stage = await createStage(cluster, 4, { 'helmfile.yaml': { releases } });
  // The helm that logs its calls is for tests.
  stage.env.PATH = stage.env.PATH!.replace(stage.spy.folder + delimiter, '');
  const installed = async () =>
    Object.values(await stage.statuses()).filter((one) => one === 'deployed').length;

  const bare = async (verb: 'sync' | 'destroy') => {
    const { exitCode } = await stage.helmfile(verb, `--concurrency=${concurrency}`);
    assert.equal(exitCode, 0);
  };
  const ours = async (verb: 'sync' | 'destroy') => {
    const ended = await stage[verb](undefined, { concurrency, skipDeps: false });
    assert.equal(summarize(ended).tone, 'success');
    await waitFor('the keeper to end', () => !existsSync(ended.places!.folder));
  };
  const times = new Map<string, { wall: number; processor: number }[]>();
  try {
    for (let round = 0; round < rounds; round++) {
      for (const [side, work] of Object.entries(round % 2 ? { bare, ours } : { ours, bare })) {
        for (const verb of ['sync', 'destroy'] as const) {
          const key = `${side} ${verb}`;
          const before = processorTime();
          const wall = await timed(() => work(verb));
          // A process's time is added to its parent's only once the parent has heard of its end.
          await delay(200);
          times.set(key, [
            ...(times.get(key) ?? []),
            { wall, processor: processorTime() - before },
          ]);
          assert.equal(await installed(), verb === 'sync' ? count : 0);
        }
      }
    }
  } finally {
    stage.dispose();
    await cluster.stop();
  }

  const compare = (verb: string, clock: 'wall' | 'processor', most?: number): Row => {
    const [own, peer] = ['ours', 'bare'].map((side) =>
      median(times.get(`${side} ${verb}`)!.map((one) => one[clock])),
    ) as [number, number];
    return {
      work: `A ${verb} of ${count} releases, planning and checking included${clock === 'wall' ? '' : ': processor time'}`,
      ours: milliseconds(own),
      peer: `\`helmfile ${verb}\`: ${milliseconds(peer)}`,
      result: `${(own / peer).toFixed(2)}× as much`,
      ...(most && { target: `at most ${most}×`, met: own / peer <= most }),
    };
  };
  return [
    compare('sync', 'wall', 1.15),
    compare('sync', 'processor', 1.15),
    compare('destroy', 'wall'),
    compare('destroy', 'processor', 1.3),
  ];
}

/** In milliseconds, for this process and all that it started and that has ended. The control plane is not among those. */
function processorTime(): number {
  const fields = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]!.split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * 10, 0);
}
