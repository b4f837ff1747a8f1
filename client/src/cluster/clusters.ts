// The way into the cluster layer: it joins the parts into one `Clusters` object.
import type { Release } from '../../../common/src/protocol';
import { messageOf } from '../util/untyped';
import { ConnectionPool } from './api/connections';
import { checkCluster, serverVersion } from './check';
import {
  defaultTimings,
  type ClusterRef,
  type ClusterSettings,
  type ResolvedTarget,
  type Timings,
} from './model/types';
import { servedApis } from './objects/discovery';
import { ClusterObjects } from './objects/objects';
import { ReleaseRecords } from './releases/records';
import { Statuses } from './releases/statuses';

/**
 * The clusters of one kubeconfig. Only `configure`, `kubeconfig`, `reload` and `resolve` work from
 * files alone; all else may contact a cluster and start its login.
 */
export type Clusters = ReturnType<typeof createClusters>;

/** Reads no file and contacts nothing until it is used. */
export function createClusters(settings: ClusterSettings, timings: Partial<Timings> = {}) {
  const connections = new ConnectionPool(settings, { ...defaultTimings, ...timings });
  const records = new ReleaseRecords(connections);
  const statuses = new Statuses(connections, records);
  return {
    records,
    statuses,
    objects: new ClusterObjects(connections),
    onDidChangeKubeconfig: connections.kubeconfigChanged.subscribe,
    /** Replaces the settings. Watches move to whatever the contexts now name. */
    configure: (next: ClusterSettings) => connections.configure(next),
    kubeconfig: () => connections.summary(),
    /** Reads the files again now, without waiting for the file system's event. */
    reload: connections.reload,
    /** Allows another login after a failed one, and reconnects now. By default in every context. */
    retry: (context?: string) => connections.retry(context),
    /** Finds out whether the cluster answers and what the user may do there. It never rejects. */
    check: (cluster: ClusterRef, namespaces: string[]) =>
      checkCluster(connections, cluster, namespaces),

    /** Where Helm would put a release. An empty context or namespace stands for Helm's default. */
    resolve({
      kubeContext,
      namespace,
      name,
    }: Pick<Release, 'kubeContext' | 'namespace' | 'name'>): ResolvedTarget {
      try {
        const { context, cluster, namespace: fallback } = connections.access(kubeContext);
        return {
          target: { context, server: cluster.server, namespace: namespace || fallback, name },
        };
      } catch (error) {
        return { problem: messageOf(error) };
      }
    },

    /** What charts see as `.Capabilities`. */
    async capabilities(cluster: ClusterRef) {
      const connection = connections.to(cluster);
      const [kubeVersion, apiVersions] = await Promise.all([
        serverVersion(connection),
        servedApis(connection),
      ]);
      return { kubeVersion, apiVersions };
    },

    dispose() {
      statuses.dispose();
      connections.dispose();
    },
  };
}
