// Reads, watches, patches and deletes objects of any kind, and fetches their events and logs.
import type { Subscription } from '../../util/events';
import { messageOf, textAt } from '../../util/untyped';
import { listCollection, pathOf } from '../api/collection';
import type { ConnectionPool } from '../api/connections';
import { Watch } from '../api/watch';
import { ClusterError, hasCode, orNothing } from '../model/errors';
import { parseManifest } from '../model/manifest';
import type {
  KubeObject,
  ObjectEvent,
  ObjectQuery,
  ObjectRef,
  ObjectLookup,
  PlacedObject,
} from '../model/objects';
import type { ClusterRef, LogRequest, NamespaceRef, ObjectView } from '../model/types';
import { collectionOf, customKinds, findResource } from './discovery';
import { dryRun, type DryRunAnswer, type Write } from './dry-run';
import { eventsOf, eventsWithOwned } from './events';
import { findOwned } from './owned';

type ExactRef = ObjectRef & { uid: string };

/** Any kind of object, found through discovery. Failures are `ClusterError`s. */
export class ClusterObjects {
  constructor(private readonly connections: ConnectionPool) {}

  /**
   * The objects of a manifest, those without a namespace placed as Helm would place them. A kind
   * that the cluster does not serve keeps the namespace that the manifest gives it.
   */
  async ofManifest(release: NamespaceRef, manifest: string) {
    return this.placed(
      release,
      parseManifest(manifest).filter(({ metadata }) => metadata.name),
    );
  }

  /** As `ofManifest`, for objects that are parsed already. */
  async placed(release: NamespaceRef, objects: KubeObject[]): Promise<PlacedObject[]> {
    const connection = this.connections.to(release);
    return Promise.all(
      objects.map(async (declared) => {
        const { apiVersion, kind, metadata } = declared;
        // Where discovery fails for one group, `find` says so for its objects alone.
        const resource = await findResource(connection, apiVersion, kind).catch(
          (error: unknown) => {
            if (hasCode(error, 'refused', 'forbidden')) return { namespaced: true };
            throw error;
          },
        );
        let namespace = textAt(metadata, 'namespace') || undefined;
        if (resource)
          namespace = resource.namespaced ? (namespace ?? release.namespace) : undefined;
        return { ref: { apiVersion, kind, namespace, name: metadata.name }, declared };
      }),
    );
  }

  /** It never rejects. With a `uid` in the reference, a namesake with another UID counts as gone. */
  async find(cluster: ClusterRef, ref: ObjectRef): Promise<ObjectLookup> {
    try {
      const object = (await this.send(cluster, ref, 'GET')) as KubeObject | undefined;
      const same = object && (!ref.uid || object.metadata.uid === ref.uid);
      return same ? { kind: 'present', object } : { kind: 'gone' };
    } catch (error) {
      return {
        kind: 'unchecked',
        forbidden: hasCode(error, 'forbidden'),
        reason: messageOf(error),
      };
    }
  }

  /** Empty for a kind that the cluster does not serve. Items carry `apiVersion` and `kind`. */
  async list(cluster: ClusterRef, query: ObjectQuery): Promise<KubeObject[]> {
    const connection = this.connections.to(cluster);
    const resource = await findResource(connection, query.apiVersion, query.kind);
    const list =
      resource && (await orNothing(listCollection(connection, collectionOf(resource, query))));
    return list?.items ?? [];
  }

  customKinds(cluster: ClusterRef, most: number) {
    return customKinds(this.connections.to(cluster), most);
  }

  /** Calls back with the whole set after every change, or with why it is not current. */
  watch(
    cluster: ClusterRef,
    query: ObjectQuery,
    listener: (view: ObjectView) => void,
  ): Subscription {
    let objects: Map<string | undefined, KubeObject> | undefined;
    let problem: ObjectView['problem'];
    const tell = () => listener({ objects: objects && [...objects.values()], problem });
    return new Watch(this.connections, cluster, {
      collection: async (connection) => {
        const resource = await findResource(connection, query.apiVersion, query.kind);
        if (!resource)
          throw new ClusterError('not-found', `The cluster has no kind ${query.kind}.`);
        return collectionOf(resource, query);
      },
      onList: (items) => {
        objects = new Map(items.map((item) => [item.metadata.uid, item]));
        tell();
      },
      onChange: (object, change) => {
        if (change === 'put') objects?.set(object.metadata.uid, object);
        else objects?.delete(object.metadata.uid);
        tell();
      },
      onProblem: (error) => {
        if (!error && !problem) return;
        problem = error && { forbidden: error.code === 'forbidden', reason: error.message };
        if (error?.code === 'not-found') [objects, problem] = [new Map(), undefined];
        tell();
      },
    });
  }

  /**
   * What these objects own, directly or not, among the built-in workload kinds, Services, claims
   * and ConfigMaps of their namespaces. `unchecked` names each kind that could not be listed.
   */
  owned(cluster: ClusterRef, owners: KubeObject[], options: { metadataOnly?: true } = {}) {
    return findOwned(owners, (query) => this.list(cluster, { ...query, ...options }));
  }

  /** `gone` if it was not there, or a namesake has taken its place. */
  async delete(cluster: ClusterRef, ref: ExactRef): Promise<'deleted' | 'gone'> {
    // Without a policy, deleting a Job would orphan its Pods.
    const body = { preconditions: { uid: ref.uid }, propagationPolicy: 'Background' };
    return (await this.change(cluster, ref, 'DELETE', body)) ? 'deleted' : 'gone';
  }

  /** A JSON merge patch, such as `{metadata: {finalizers: null}}`, applied only to that UID. */
  async patch(
    cluster: ClusterRef,
    ref: ExactRef,
    patch: Partial<Record<string, object>>,
  ): Promise<'patched' | 'gone'> {
    // A UID cannot be changed, so the server refuses this patch on a namesake.
    const body = { ...patch, metadata: { ...patch.metadata, uid: ref.uid } };
    return (await this.change(cluster, ref, 'PATCH', body)) ? 'patched' : 'gone';
  }

  /** What the server would make of a write. It stores nothing, and this never rejects. */
  dryRun(cluster: ClusterRef, ref: ObjectRef, write: Write): Promise<DryRunAnswer> {
    return dryRun(() => this.connections.to(cluster), ref, write);
  }

  /** Oldest first. */
  async events(cluster: ClusterRef, ref: ObjectRef): Promise<ObjectEvent[]> {
    return eventsOf([ref], (query) => this.list(cluster, query));
  }

  /** With the events of all that the object owns. `unchecked` names what could not be listed. */
  eventsWithOwned(cluster: ClusterRef, owner: KubeObject, knownPods: ObjectRef[]) {
    return eventsWithOwned(owner, knownPods, (query) => this.list(cluster, query));
  }

  /** Text as it comes, until the container ends or the signal aborts. */
  async *logs(
    cluster: ClusterRef,
    request: LogRequest,
    signal: AbortSignal,
  ): AsyncIterable<string> {
    const { namespace, pod, container, previous, tailLines } = request;
    try {
      yield* this.connections.to(cluster).stream({
        path: pathOf('/api/v1', 'namespaces', namespace, 'pods', pod, 'log'),
        query: { container, previous, tailLines, follow: !previous },
        accept: '*/*',
        signal,
      });
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** False if the object with that UID is gone. */
  private async change(
    cluster: ClusterRef,
    ref: ExactRef,
    method: 'DELETE' | 'PATCH',
    body: object,
  ): Promise<boolean> {
    try {
      return (await this.send(cluster, ref, method, body)) !== undefined;
    } catch (error) {
      const refused = hasCode(error, 'conflict', 'refused');
      if (refused && (await this.find(cluster, ref)).kind === 'gone') return false;
      throw error;
    }
  }

  /** Undefined after a 404, for the object or for its kind. */
  private async send(
    cluster: ClusterRef,
    ref: ObjectRef,
    method: 'GET' | 'DELETE' | 'PATCH',
    body?: object,
  ): Promise<unknown> {
    const connection = this.connections.to(cluster);
    const resource = await findResource(connection, ref.apiVersion, ref.kind);
    if (!resource) return undefined;
    const path = pathOf(collectionOf(resource, ref).path, ref.name);
    // A UID can be deleted only once, but a second patch could undo what a controller did between.
    return orNothing(connection.json({ method, path, body, isRepeatable: method !== 'PATCH' }));
  }
}
