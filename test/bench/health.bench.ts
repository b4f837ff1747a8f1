import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { createClusters } from '../../client/src/cluster/clusters';
import type { Target } from '../../client/src/cluster/model/types';
import { ReleaseHealth } from '../../client/src/cluster/objects/release-health';
import { deferred, mapInParallel } from '../../client/src/util/concurrency';
import { startCluster, type Cluster } from '../rig/cluster';
import { homeEnv } from '../rig/helmfile';
import { medianTime, megabytes, milliseconds, timed, type Row } from './measure';
import { post, postNamespaces, postRecord } from './seeding';

const releases = 1000;
const namespaces = 25;
const placeOf = (index: number) => ({
  name: `app-${index}`,
  namespace: `team-${index % namespaces}`,
});

export async function run(): Promise<Row[]> {
  const plane = await startCluster({ exclusive: true, controllers: false });
  const env = { ...homeEnv(), KUBECONFIG: plane.kubeconfig };
  const clusters = createClusters({ env, cwd: process.cwd() });
  let changed = deferred();
  const health = new ReleaseHealth(clusters, () => changed.resolve());
  const until = async (holds: () => boolean) => {
    while (!holds()) await (changed = deferred()).promise;
  };
  try {
    await seed(plane);
    const targets = Array.from(
      { length: releases },
      (_, index) => clusters.resolve({ kubeContext: '', ...placeOf(index) }).target as Target,
    );
    const newest = await mapInParallel(targets.slice(0, namespaces), (one) =>
      clusters.records.newest(one),
    );
    const followed = targets.map((target, index) => ({
      target,
      record: newest[index % namespaces]?.get(target.name) ?? assert.fail('A record is missing.'),
    }));
    const summaryOf = (target: Target) => health.of(target)?.health?.summary;
    const [watchesBefore, heapBefore] = [await openWatches(plane), heap()];

    const first = await timed(() => {
      health.follow(followed);
      return until(() =>
        targets.every((one) => summaryOf(one) === 'not ready' && !health.of(one)?.loading),
      );
    });
    const change = await medianTime(9, async (round) => {
      const target = targets[round] as Target;
      const path = `/apis/apps/v1/namespaces/${target.namespace}/deployments/${target.name}`;
      await plane.request('DELETE', path);
      await until(() => summaryOf(target) === '1 missing');
    });
    const memory = heap() - heapBefore;
    const watches = ((await openWatches(plane)) - watchesBefore) / namespaces;
    return [
      {
        work: 'First health of 1,000 releases in 25 namespaces, with 3 objects each',
        ours: milliseconds(first),
      },
      {
        work: 'Watches that this opens for each namespace',
        ours: String(watches),
        target: 'at most 4',
        met: watches > 0 && watches <= 4,
      },
      { work: 'Heap that it keeps', ours: megabytes(memory) },
      {
        work: 'From deleting a Deployment to its release’s new health',
        ours: milliseconds(change),
      },
    ];
  } finally {
    health.dispose();
    clusters.dispose();
    await plane.stop();
  }
}

function heap(): number {
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}

/** As the server counts them. */
async function openWatches(plane: Cluster): Promise<number> {
  const metrics = String((await plane.request('GET', '/metrics')).body);
  const counts = metrics.matchAll(/^apiserver_longrunning_requests\{.*verb="WATCH".*\} (\d+)$/gm);
  return [...counts].reduce((sum, [, count]) => sum + Number(count), 0);
}

/** No Deployment is ready, so the Pods of every namespace are watched too. */
async function seed(plane: Cluster): Promise<void> {
  await postNamespaces(plane, namespaces);
  await mapInParallel([...Array(releases).keys()], async (index) => {
    const { name, namespace } = placeOf(index);
    const [metadata, labels] = [{ name }, { app: name }];
    const template = {
      metadata: { labels },
      spec: { containers: [{ name: 'main', image: 'app' }] },
    };
    const objects = [
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata,
        spec: { selector: { matchLabels: labels }, template },
      },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata,
        spec: { clusterIP: 'None', selector: labels },
      },
      { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { a: 'b' } },
    ];
    for (const object of objects) {
      const root = object.apiVersion === 'v1' ? '/api/v1' : '/apis/apps/v1';
      await post(plane, `${root}/namespaces/${namespace}/${object.kind.toLowerCase()}s`, object);
    }
    const manifest = objects.map((object) => `---\n${stringify(object)}`).join('');
    const record = { name, namespace, version: 1, info: { status: 'deployed' }, manifest };
    await postRecord(plane, record);
  });
}
