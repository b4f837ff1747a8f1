// Answers what a release's status is now, from the record watches, and announces changes.
import { groupBy } from '../../../../common/src/collections';
import { Emitter, type Subscription } from '../../util/events';
import type { ConnectionPool } from '../api/connections';
import { hasCode } from '../model/errors';
import type { RecordSummary, ReleaseStatus } from '../model/releases';
import {
  namespaceKey,
  targetKey,
  type ClusterRef,
  type ConnectionState,
  type InstalledChart,
  type NamespaceRef,
  type StatusChange,
  type Target,
} from '../model/types';
import { InstalledCharts } from './charts';
import { ClusterWatches } from './cluster-watches';
import type { RecordWatch } from './record-watch';
import type { ReleaseRecords } from './records';

/** Live status, from watches on the labels of Helm's records. */
export class Statuses {
  private readonly changed = new Emitter<StatusChange>();
  /**
   * Gives the `targetKey` of each release whose record or chart changed. What arrives together is
   * announced together, without a wait.
   */
  readonly onDidChange = this.changed.subscribe;
  private readonly byCluster = new Map<string, ClusterWatches>();
  private readonly charts: InstalledCharts;
  private pending = { targets: new Set<string>(), namespaces: new Set<string>() };
  private announcing: NodeJS.Immediate | undefined;

  constructor(
    private readonly connections: ConnectionPool,
    records: ReleaseRecords,
  ) {
    this.charts = new InstalledCharts(records, (target) => this.note('targets', targetKey(target)));
  }

  /**
   * Watches these namespaces until the result is disposed. Subscribers are counted, so to change a
   * set without a gap, watch the new one before disposing the old.
   */
  watch(namespaces: Iterable<NamespaceRef>): Subscription {
    const wanted = groupBy(
      namespaces,
      (place) => this.byCluster.get(clusterKey(place)) ?? this.addCluster(place),
    );
    for (const [clusterWatches, places] of wanted) clusterWatches.change(places, 1);
    return {
      dispose: () => {
        for (const [clusterWatches, places] of wanted) {
          clusterWatches.change(places, -1);
          if (clusterWatches.isEmpty) this.byCluster.delete(clusterKey(clusterWatches.cluster));
        }
        wanted.clear();
        if (this.byCluster.size === 0) this.charts.clear();
      },
    };
  }

  get(target: Target): ReleaseStatus {
    const watch = this.watchOf(target);
    if (!watch) return { kind: 'unknown', reason: 'Not connected.', loading: false };
    const stale = watch.problem?.message;
    if (watch.listed) {
      const record = watch.newest(target.namespace, target.name);
      if (record) return { kind: 'recorded', record, stale };
    }
    if (watch.problem?.code === 'forbidden')
      return { kind: 'forbidden', reason: watch.problem.message };
    if (watch.listed) return { kind: 'not-installed', stale };
    return { kind: 'unknown', reason: stale ?? `Connecting to ${target.server}.`, loading: !stale };
  }

  /** The newest record of every release in a watched namespace. */
  inNamespace(place: NamespaceRef): { target: Target; record: RecordSummary }[] {
    const { context, server, namespace } = place;
    const watch = this.watchOf(place);
    return (watch?.releasesIn(namespace) ?? []).flatMap((name) => {
      const record = watch?.newest(namespace, name);
      return record ? [{ target: { context, server, namespace, name }, record }] : [];
    });
  }

  /**
   * The installed chart, if it has been read. If not, it is read in the background, once for each
   * revision, and a change event follows. Ask only for what is shown.
   */
  chart(target: Target): InstalledChart | undefined {
    const record = this.watchOf(target)?.newest(target.namespace, target.name);
    return record && this.charts.get(target, record);
  }

  connection(context: string): ConnectionState {
    const watches = [...this.byCluster.values()]
      .filter(({ cluster }) => cluster.context === context)
      .flatMap((clusterWatches) => clusterWatches.watches());
    // Being forbidden is no trouble with the connection, since the cluster did answer.
    const problem = watches.find(({ problem }) => problem && problem.code !== 'forbidden')?.problem;
    if (problem) {
      const reason = problem.message;
      if (problem.code === 'login') return { kind: 'login-failed', reason };
      return { kind: hasCode(problem, 'configuration', 'moved') ? 'unusable' : 'retrying', reason };
    }
    if (watches.length === 0) return { kind: 'idle' };
    return {
      kind: watches.some(({ listed, problem }) => listed || problem) ? 'live' : 'connecting',
    };
  }

  dispose(): void {
    for (const clusterWatches of this.byCluster.values()) {
      for (const watch of clusterWatches.watches()) watch.dispose();
    }
    this.byCluster.clear();
    this.charts.clear();
    clearImmediate(this.announcing);
  }

  private watchOf(place: NamespaceRef): RecordWatch | undefined {
    return this.byCluster.get(clusterKey(place))?.watchOf(place.namespace);
  }

  private addCluster({ context, server }: ClusterRef): ClusterWatches {
    const cluster = { context, server };
    const clusterWatches = new ClusterWatches(this.connections, cluster, {
      onRelease: (namespace, name) =>
        this.note('targets', targetKey({ ...cluster, namespace, name })),
      onNamespace: (namespace) => this.note('namespaces', namespaceKey({ ...cluster, namespace })),
    });
    this.byCluster.set(clusterKey(cluster), clusterWatches);
    return clusterWatches;
  }

  private note(kind: keyof StatusChange, key: string): void {
    this.pending[kind].add(key);
    this.announcing ??= setImmediate(() => this.announce());
  }

  private announce(): void {
    this.announcing = undefined;
    const change = this.pending;
    this.pending = { targets: new Set(), namespaces: new Set() };
    // A change to a whole namespace may mean that a cluster is back, so failed reads are tried again.
    if (change.namespaces.size > 0) this.charts.forgetFailures();
    this.changed.fire(change);
  }
}

function clusterKey({ context, server }: ClusterRef): string {
  return `${context}\n${server}`;
}
