// The way into the cluster layer: it joins the parts into one `Clusters` object.
import { messageOf } from '../util/untyped';
import { ConnectionPool } from './api/connections';
import { checkCluster, serverVersion } from './check';
import { defaultTimings, type Clusters, type ClusterSettings, type Timings } from './model/types';
import { servedApis } from './objects/discovery';
import { ClusterObjects } from './objects/objects';
import { ReleaseRecords } from './releases/records';
import { Statuses } from './releases/statuses';

/** Reads no file and contacts nothing until it is used. */
export function createClusters(
  settings: ClusterSettings,
  timings: Partial<Timings> = {},
): Clusters {
  const connections = new ConnectionPool(settings, { ...defaultTimings, ...timings });
  const records = new ReleaseRecords(connections);
  const statuses = new Statuses(connections, records);
  return {
    records,
    statuses,
    objects: new ClusterObjects(connections),
    onDidChangeKubeconfig: connections.kubeconfigChanged.subscribe,
    configure: (next) => connections.configure(next),
    kubeconfig: () => connections.summary(),
    reload: connections.reload,
    retry: (context) => connections.retry(context),
    check: (cluster, namespaces) => checkCluster(connections, cluster, namespaces),

    resolve({ kubeContext, namespace, name }) {
      try {
        const { context, cluster, namespace: fallback } = connections.access(kubeContext);
        return {
          target: { context, server: cluster.server, namespace: namespace || fallback, name },
        };
      } catch (error) {
        return { problem: messageOf(error) };
      }
    },

    async capabilities(cluster) {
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
