import assert from 'node:assert/strict';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { createClusters } from '../../client/src/cluster/clusters';
import { previewReleases } from '../../client/src/preview/preview';
import { differs } from '../../client/src/preview/result';
import { createService } from '../../server/src/service';
import { startCluster } from '../rig/cluster';
import { copyExample, writeFiles } from '../rig/files';
import { helmfile, isolatedEnv } from '../rig/helmfile';
import { helmfileVersion } from '../rig/tools';
import { median, milliseconds, timed, type Row } from './measure';

const count = 50;
const rounds = 3;

export async function run(): Promise<Row[]> {
  const plane = await startCluster({ exclusive: true, controllers: false });
  const env = await isolatedEnv({ kubeconfig: plane.kubeconfig });
  const clusters = createClusters({ env, cwd: process.cwd() });
  const cwd = copyExample();
  const entry = join(cwd, 'fifty.yaml');
  const declare = (tag: string) => {
    const releases = Array.from({ length: count }, (_, index) => ({
      name: `app-${index}`,
      namespace: `team-${index % 5}`,
      chart: './charts/service',
      values: [{ image: { repository: 'example/app', tag } }],
    }));
    writeFiles({ 'fifty.yaml': stringify({ releases }) }, cwd);
  };
  const runHelmfile = async (verb: string) => {
    const { exitCode, stderr } = await helmfile([`--file=${entry}`, verb], { cwd, env });
    assert.equal(exitCode, 0, stderr);
  };
  const measure = async (work: string, changed: number): Promise<Row> => {
    const service = createService({
      ...{ folders: [cwd], variables: env, client: { helmfileVersion } },
      ...{ onDiagnostics() {}, onChanged() {}, onError: assert.ifError },
    });
    const deployment = service.deployment({ entry, environment: 'default', withSecrets: true });
    service.dispose();
    const check = async () => {
      const steps = new Set<number>();
      const previews = await previewReleases({
        ...{ clusters, deployment, releases: deployment.releases, quick: true },
        programs: { helmfile: 'helmfile', env },
        signal: new AbortController().signal,
        onProgress: (done) => steps.add(done),
      });
      const compared = previews.filter((one) => one.action !== 'unchecked');
      assert.equal(compared.length, count);
      assert.equal(compared.filter(differs).length, changed);
      assert.deepEqual(
        compared.flatMap(({ failures, gaps }) => [...failures, ...gaps.drift, ...gaps.dryRun]),
        [],
      );
      assert(steps.size > 2, 'It showed no progress.');
    };
    const [ours, theirs]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      theirs.push(await timed(() => runHelmfile('template')));
      ours.push(await timed(check));
    }
    const ratio = median(ours) / median(theirs);
    return {
      work,
      ours: milliseconds(median(ours)),
      peer: `\`helmfile template\`: ${milliseconds(median(theirs))}`,
      result: `${ratio.toFixed(2)}× its time`,
      target: 'at most 1.5×',
      met: ratio <= 1.5,
    };
  };
  try {
    declare('1.0');
    await helmfile([`--file=${entry}`, 'sync', '--concurrency=4'], { cwd, env });
    const same = await measure(`Check for Changes, ${count} releases that are up to date`, 0);
    declare('1.1');
    return [same, await measure(`The same with all ${count} changed, and their dry runs`, count)];
  } finally {
    clusters.dispose();
    await plane.stop();
  }
}
