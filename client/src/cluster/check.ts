// Asks a cluster for its version and for the user's rights to Helm's records, for Check Setup.
import { fieldAt, messageOf, textAt } from '../util/untyped';
import type { ConnectionPool } from './api/connections';
import { hasCode } from './model/errors';
import type { ClusterCheck, ClusterRef } from './model/types';
import { recordResource } from './releases/storage';
import type { ApiConnection } from './transport/connection';

const recordVerbs = ['list', 'watch', 'get', 'create', 'update', 'delete'];

export async function checkCluster(
  connections: ConnectionPool,
  cluster: ClusterRef,
  namespaces: string[],
): Promise<ClusterCheck> {
  try {
    const connection = connections.to(cluster);
    const kubeVersion = await serverVersion(connection);
    const rights = await Promise.all(
      namespaces.map(async (namespace) => ({
        namespace,
        denied: await deniedVerbs(connection, namespace),
      })),
    );
    return { reachable: true, kubeVersion, rights };
  } catch (error) {
    return { reachable: false, reason: messageOf(error), loginFailed: hasCode(error, 'login') };
  }
}

export async function serverVersion(connection: ApiConnection): Promise<string> {
  return textAt(await connection.json({ path: '/version' }), 'gitVersion');
}

async function deniedVerbs(connection: ApiConnection, namespace: string): Promise<string[]> {
  const { resource } = recordResource(connection);
  const reviews = await Promise.all(
    recordVerbs.map((verb) =>
      connection.json({
        method: 'POST',
        isRepeatable: true,
        path: '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews',
        body: {
          apiVersion: 'authorization.k8s.io/v1',
          kind: 'SelfSubjectAccessReview',
          spec: { resourceAttributes: { namespace, verb, resource } },
        },
      }),
    ),
  );
  return recordVerbs.filter((_, index) => fieldAt(reviews[index], 'status', 'allowed') !== true);
}
