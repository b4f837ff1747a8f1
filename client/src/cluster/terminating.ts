// Finds the objects of many releases that are being deleted, with a few lists for all of them.
import { distinctBy, groupBy } from '../../../common/src/collections';
import { mapInParallel } from '../util/concurrency';
import type { Clusters } from './clusters';
import type { DeadServers } from './model/dead-servers';
import { hasCode } from './model/errors';
import type { KindRef, KubeObject } from './model/objects';
import type { RecordSummary } from './model/releases';
import type { ClusterRef, Target } from './model/types';

/** A release, with its newest record if it has one. */
interface Sought {
  target: Target;
  record?: RecordSummary;
}

export interface Terminating {
  target: Target;
  object: KubeObject;
}

type Place = KindRef & { namespace?: string };

/** A release without a record has no manifest to name its kinds, so these are looked through. */
const usualKinds = Object.entries({
  v1: ['ConfigMap', 'Secret', 'Service', 'ServiceAccount', 'PersistentVolumeClaim'],
  'apps/v1': ['Deployment', 'StatefulSet', 'DaemonSet'],
  'batch/v1': ['Job', 'CronJob'],
  'networking.k8s.io/v1': ['Ingress'],
}).flatMap(([apiVersion, kinds]) => kinds.map((kind) => ({ apiVersion, kind })));

const usualClusterKinds = [
  { apiVersion: 'v1', kind: 'Namespace' },
  { apiVersion: 'v1', kind: 'PersistentVolume' },
  { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' },
];

/** Each custom kind costs a request, so a cluster that has more is not searched for them. */
const mostCustomKinds = 100;
/** Past this many namespaces, one list for the whole cluster is cheaper. */
const mostSingleLists = 3;

/** Goes by the label and annotations that Helm puts on what it makes. What cannot be read is left out. */
export async function findTerminating(
  clusters: Clusters,
  releases: Sought[],
  deadServers: DeadServers,
): Promise<Terminating[]> {
  const byContext = groupBy(releases, ({ target }) => `${target.context}\n${target.server}`);
  const found = await Promise.all(
    [...byContext.values()].map(async (sought) => {
      const cluster = sought[0]?.target;
      if (!cluster) return [];
      const places = await placesOf(clusters, cluster, sought, deadServers);
      const byKind = groupBy(places, ({ apiVersion, kind }) => `${apiVersion}/${kind}`);
      const lists = await mapInParallel([...byKind.values()], (alike) =>
        listMade(clusters, cluster, alike, deadServers),
      );
      const going = lists.flat().filter(({ metadata }) => metadata.deletionTimestamp);
      return sought.flatMap(({ target }) =>
        going.filter((object) => isMadeBy(object, target)).map((object) => ({ target, object })),
      );
    }),
  );
  return found.flat();
}

/** The kinds and namespaces in which these releases may have objects. */
async function placesOf(
  { records, objects }: Clusters,
  cluster: ClusterRef,
  sought: Sought[],
  deadServers: DeadServers,
): Promise<Place[]> {
  const orNone = <Item>(work: () => Promise<Item[]>) =>
    deadServers.ask(cluster, work).catch(() => []);
  const declared = await mapInParallel(sought, async ({ target, record }) =>
    record
      ? orNone(async () => objects.ofManifest(target, await records.outline(target, record)))
      : [],
  );
  const places: Place[] = declared.flat().map(({ ref }) => ref);
  const unrecorded = sought.filter(({ record }) => !record).map(({ target }) => target.namespace);
  if (unrecorded.length === 0) return places;
  const custom = await orNone(() => objects.customKinds(cluster, mostCustomKinds));
  const guessed = [...new Set(unrecorded)].flatMap((namespace) =>
    [...usualKinds, ...custom].map(({ apiVersion, kind }) => ({ apiVersion, kind, namespace })),
  );
  return [...places, ...guessed, ...usualClusterKinds];
}

/** What Helm made in these places, which are all of one kind. */
async function listMade(
  { objects }: Clusters,
  cluster: ClusterRef,
  alike: Place[],
  deadServers: DeadServers,
): Promise<KubeObject[]> {
  const labelSelector = 'app.kubernetes.io/managed-by=Helm';
  const list = ({ apiVersion, kind, namespace }: Place) =>
    deadServers.ask(cluster, () =>
      objects.list(cluster, { apiVersion, kind, namespace, labelSelector, metadataOnly: true }),
    );
  const places = distinctBy(alike, ({ namespace }) => namespace);
  if (places[0] && places.length > mostSingleLists) {
    try {
      return await list({ ...places[0], namespace: undefined });
    } catch (error) {
      // A user who is bound to some namespaces may still list each of them.
      if (!hasCode(error, 'forbidden')) return [];
    }
  }
  return (await mapInParallel(places, (place) => list(place).catch(() => []))).flat();
}

function isMadeBy({ metadata: { annotations = {} } }: KubeObject, target: Target): boolean {
  return (
    annotations['meta.helm.sh/release-name'] === target.name &&
    annotations['meta.helm.sh/release-namespace'] === target.namespace
  );
}
