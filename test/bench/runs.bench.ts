// A sync and a destroy of 20 releases, through a run and through bare helmfile.
import assert from 'node:assert/strict';
import { delimiter } from 'node:path';
import { summarize } from '../../client/src/run/execution/summary';
import { createStage, release } from '../cluster/runs/stage';
import { startCluster } from '../rig/cluster';
import { median, milliseconds, timed, type Row } from './measure';

const count = 20;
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
  };
  const times = new Map<string, number[]>();
  try {
    for (let round = 0; round < rounds; round++) {
      for (const [side, work] of Object.entries(round % 2 ? { bare, ours } : { ours, bare })) {
        for (const verb of ['sync', 'destroy'] as const) {
          const key = `${side} ${verb}`;
          times.set(key, [...(times.get(key) ?? []), await timed(() => work(verb))]);
          assert.equal(await installed(), verb === 'sync' ? count : 0);
        }
      }
    }
  } finally {
    stage.dispose();
    await cluster.stop();
  }

  const compare = (work: string, verb: string) => {
    const [own, peer] = [median(times.get(`ours ${verb}`)!), median(times.get(`bare ${verb}`)!)];
    const overhead = Math.round((own / peer - 1) * 100);
    const result = overhead < 0 ? `${-overhead}% shorter` : `${overhead}% longer`;
    const row = {
      work,
      ours: milliseconds(own),
      peer: `\`helmfile ${verb}\`: ${milliseconds(peer)}`,
      result,
    };
    return { row, overhead };
  };
  const sync = compare(`A sync of ${count} releases, planning and checking included`, 'sync');
  const destroy = compare(`A destroy of ${count} releases, checking included`, 'destroy');
  return [{ ...sync.row, target: 'under 15% longer', met: sync.overhead < 15 }, destroy.row];
}
