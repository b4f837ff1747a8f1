import { afterAll, afterEach, beforeAll } from 'vitest';
import { startCluster, type Cluster } from '../../rig/cluster';
import { createStage, type Files, type Stage } from './stage';

/** One control plane for the test file, and a stage on it for each test that asks. */
export function useCluster() {
  let cluster: Cluster;
  const stages: Stage[] = [];
  beforeAll(async () => void (cluster = await startCluster()));
  afterEach(() => stages.splice(0).forEach((stage) => stage.dispose()));
  afterAll(() => cluster.stop());
  return {
    cluster: () => cluster,
    async stage(version: 3 | 4, files: Files) {
      const stage = await createStage(cluster, version, files);
      stages.push(stage);
      return stage;
    },
  };
}
