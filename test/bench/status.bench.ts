import { build } from 'esbuild';
import { execa } from 'execa';
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createClusters } from '../../client/src/cluster/clusters';
import { mapInParallel } from '../../client/src/util/concurrency';
import { startCluster, type Cluster } from '../rig/cluster';
import { root, tempFolder } from '../rig/files';
import { helm, isolatedEnv, type Env } from '../rig/helmfile';
import { waitFor } from '../rig/processes';
import { deployment, release } from '../unit/views/model';
import { median, medianTime, megabytes, milliseconds, timed, versus, type Row } from './measure';
import { postNamespaces, postRecord } from './seeding';

const releases = 1000;
const namespaces = 25;
const quietSeconds = 12;

export async function run(): Promise<Row[]> {
  const plane = await startCluster({ exclusive: true, controllers: false });
  try {
    await seed(plane);
    const env = await isolatedEnv({ kubeconfig: plane.kubeconfig });
    return [...(await firstStatus(env)), ...(await changes(plane, env))];
  } finally {
    await plane.stop();
  }
}

async function firstStatus(env: Env): Promise<Row[]> {
  const probe = await bundleProbe();
  const samples: { time: number; memory: number }[] = [];
  for (let round = 0; round < 7; round++) {
    const args = [probe, String(releases), String(namespaces)];
    samples.push(
      JSON.parse((await execa(process.execPath, args, { env, extendEnv: false })).stdout),
    );
  }
  const peer = await medianTime(3, async () => {
    const { stdout } = await helm(['list', '-A', '--max', '0', '--output', 'json'], { env });
    assert.equal(JSON.parse(stdout).length, releases);
  });
  const memory = median(samples.map((sample) => sample.memory));
  const time = median(samples.map((sample) => sample.time));
  return [
    versus(
      'First status of 1,000 releases with 3 revisions each',
      time,
      ['`helm list -A --max 0`', peer],
      10,
    ),
    {
      work: 'Memory that this adds, at its peak',
      ours: megabytes(memory),
      target: 'under 50 MB',
      met: memory < 50 * 2 ** 20,
    },
  ];
}

async function changes(plane: Cluster, env: Env): Promise<Row[]> {
  const clusters = createClusters({ env, cwd: root });
  const tree = await openTree(clusters);
  const [entry] = await tree.getChildren();
  const [row] = await tree.getChildren(entry);
  const says = (words: string) => tree.getTreeItem(row).tooltip.includes(words);
  await waitFor('the installed chart', () => says('Installed chart'));
  // The other rows' charts are still being read.
  await sleep(15_000);

  const times: number[] = [];
  for (let round = 0; round < 10; round++) {
    await sleep(1000);
    const status = round % 2 ? 'deployed' : 'pending-upgrade';
    const told = new Promise<void>((resolve) =>
      tree.onDidChangeTreeData((nodes) => nodes?.length === 1 && says(`: ${status}`) && resolve()),
    );
    const path = '/api/v1/namespaces/team-0/secrets/sh.helm.release.v1.app-0.v3';
    times.push(
      await timed(() =>
        Promise.all([told, plane.request('PATCH', path, { metadata: { labels: { status } } })]),
      ),
    );
  }
  await sleep(1000);
  const before = await recordRequests(plane);
  assert(before > 0);
  await sleep(quietSeconds * 1000);
  const quiet = (await recordRequests(plane)) - before;
  clusters.dispose();
  return [
    {
      work: 'From writing a record to the tree’s event for its row',
      ours: milliseconds(median(times)),
      target: 'under 200 ms',
      met: median(times) < 200,
    },
    {
      work: `Requests in ${quietSeconds} s while nothing changes`,
      ours: String(quiet),
      target: 'none',
      met: quiet === 0,
    },
  ];
}

/** The tree of all the releases. It is bundled, so that a stand-in can take the place of the editor's API. */
async function openTree(clusters: ReturnType<typeof createClusters>) {
  const outfile = join(tempFolder(), 'tree.cjs');
  await build({
    absWorkingDir: root,
    entryPoints: ['test/unit/views/tree-session.ts'],
    alias: { vscode: './test/unit/views/editor-stand-in.ts' },
    outfile,
    bundle: true,
    platform: 'node',
  });
  const declared = deployment(
    Array.from({ length: releases }, (_, index) =>
      release(`app-${index}`, { kubeContext: '', namespace: `team-${index % namespaces}` }),
    ),
  );
  const { entry: file, environment } = declared;
  const answers = {
    'helmfile/entries': [{ file, environment, environments: [environment] }],
    'helmfile/deployment': declared,
  };
  const server = { request: async (method) => answers[method] ?? [] };
  const { treeSession } = createRequire(import.meta.url)(outfile);
  const { live, tree, deployments } = treeSession(server, () => clusters);
  clusters.statuses.onDidChange(() => live.refresh());
  await deployments.reload();
  live.refresh();
  await waitFor('the first rows', async () => (await tree.getChildren()).length > 0);
  return tree;
}

/** As the server counts them. A watch counts when it ends. */
async function recordRequests(plane: Cluster): Promise<number> {
  const metrics = String((await plane.request('GET', '/metrics')).body);
  const counts = metrics.matchAll(/^apiserver_request_total\{.*resource="secrets".*\} (\d+)$/gm);
  return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** Records of about 37 kB, as a chart of middling size leaves them. */
async function seed(plane: Cluster): Promise<void> {
  await postNamespaces(plane, namespaces);
  const templates = [{ name: 'templates/all.yaml', data: randomBytes(20_000).toString('base64') }];
  const chart = { metadata: { apiVersion: 'v2', name: 'app', version: '1.0.0' }, templates };
  await mapInParallel([...Array(releases * 3).keys()], (count) => {
    const [index, version] = [count % releases, Math.floor(count / releases) + 1];
    const [name, namespace] = [`app-${index}`, `team-${index % namespaces}`];
    const status = version === 3 ? 'deployed' : 'superseded';
    const record = { name, namespace, version, info: { status }, chart, manifest: '' };
    return postRecord(plane, record);
  });
}

/** The Kubernetes client stays a bundle of its own, so that loading it is part of the time. */
async function bundleProbe(): Promise<string> {
  const outdir = tempFolder();
  await build({
    absWorkingDir: root,
    entryPoints: {
      probe: 'test/bench/status-probe.ts',
      'kubernetes.entry': 'client/src/cluster/transport/kubernetes.entry.ts',
    },
    external: ['./kubernetes.entry'],
    supported: { 'dynamic-import': false },
    outdir,
    bundle: true,
    minify: true,
    platform: 'node',
  });
  return join(outdir, 'probe.js');
}
