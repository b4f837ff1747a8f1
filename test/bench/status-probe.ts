// A fresh process, bundled as the extension is, that waits for the first status of every release.
import assert from 'node:assert/strict';
import { createClusters } from '../../client/src/cluster/clusters';

const [releases = 0, namespaces = 0] = process.argv.slice(2).map(Number);
const before = process.memoryUsage().rss;
const start = performance.now();
const clusters = createClusters({ env: process.env, cwd: process.cwd() });
const targets = Array.from({ length: releases }, (_, index) => {
  const release = {
    kubeContext: '',
    namespace: `team-${index % namespaces}`,
    name: `app-${index}`,
  };
  return clusters.resolve(release).target ?? assert.fail('The kubeconfig is unusable.');
});
clusters.statuses.watch(targets);
clusters.statuses.onDidChange(() => {
  const statuses = targets.map((target) => clusters.statuses.get(target));
  if (statuses.some((status) => status.kind === 'unknown' && status.loading)) return;
  const time = performance.now() - start;
  for (const status of statuses) {
    assert.equal(
      status.kind === 'recorded' && `${status.record.status} ${status.record.revision}`,
      'deployed 3',
    );
  }
  console.log(JSON.stringify({ time, memory: process.resourceUsage().maxRSS * 1024 - before }));
  clusters.dispose();
});
