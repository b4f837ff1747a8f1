// Keeps a summary of every Helm record in one namespace or cluster, from a watch on their labels.
import type { Subscription } from '../../util/events';
import type { ConnectionPool } from '../api/connections';
import { Watch } from '../api/watch';
import type { ClusterError } from '../model/errors';
import type { KubeObject } from '../model/objects';
import type { RecordSummary } from '../model/releases';
import type { ClusterRef } from '../model/types';
import { recordCollection, summarize } from './storage';

interface RecordListener {
  onRelease(namespace: string, name: string): void;
  /** The watch was listed, or gained or lost a problem. */
  onState(): void;
}

/** The records of one namespace or, without one, of the whole cluster, kept current by a watch. */
export class RecordWatch implements Subscription {
  listed = false;
  problem?: ClusterError;
  /** Revisions, oldest first, by namespace and release. */
  private namespaces = new Map<string, Map<string, RecordSummary[]>>();
  private readonly watch: Watch;

  constructor(
    connections: ConnectionPool,
    cluster: ClusterRef,
    namespace: string | undefined,
    listener: RecordListener,
  ) {
    this.watch = new Watch(connections, cluster, {
      collection: (connection) => recordCollection(connection, namespace),
      onList: (objects) => {
        this.namespaces = new Map();
        for (const object of objects) this.apply(object, 'put');
        this.listed = true;
        listener.onState();
      },
      onChange: (object, change) => {
        const name = this.apply(object, change);
        if (name) listener.onRelease(object.metadata.namespace ?? '', name);
      },
      onProblem: (problem) => {
        if (problem?.message === this.problem?.message) return;
        this.problem = problem;
        listener.onState();
      },
    });
  }

  newest(namespace: string, name: string): RecordSummary | undefined {
    return this.namespaces.get(namespace)?.get(name)?.at(-1);
  }

  releasesIn(namespace: string): string[] {
    return [...(this.namespaces.get(namespace)?.keys() ?? [])];
  }

  dispose(): void {
    this.watch.dispose();
  }

  /** Returns the name of the release that the object is a record of. */
  private apply(object: KubeObject, change: 'put' | 'deleted'): string | undefined {
    const record = summarize(object);
    if (!record) return undefined;
    const { release, summary } = record;
    const namespace = object.metadata.namespace ?? '';
    const releases = this.namespaces.get(namespace) ?? new Map<string, RecordSummary[]>();
    this.namespaces.set(namespace, releases);
    const revisions = (releases.get(release) ?? []).filter(
      ({ revision }) => revision !== summary.revision,
    );
    if (change === 'put') revisions.push(summary);
    revisions.sort((a, b) => a.revision - b.revision);
    if (revisions.length > 0) releases.set(release, revisions);
    else releases.delete(release);
    return release;
  }
}
