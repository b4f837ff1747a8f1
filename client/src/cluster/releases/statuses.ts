import { groupBy } from '../../../../common/src/collections';
import { Emitter, type Subscription } from '../../util/events';
import type { Connections } from '../connections';
import { hasCode } from '../errors';
import { namespaceKey, targetKey } from '../keys';
import type { RecordSummary, ReleaseStatus } from '../release-types';
import type {
  ClusterRef,
  ConnectionState,
  InstalledChart,
  NamespaceRef,
  Records,
  StatusChange,
  StatusStore,
  Target,
} from '../types';
import { InstalledCharts } from './charts';
import { Coverage } from './coverage';
import type { Feed } from './feed';

/** A lone change is told after the first delay; in a burst, batches are the second apart. */
const firstBatchMilliseconds = 10;
const batchMilliseconds = 100;

export class Statuses implements StatusStore {
  private readonly changed = new Emitter<StatusChange>();
  readonly onDidChange = this.changed.subscribe;
  private readonly coverages = new Map<string, Coverage>();
  private readonly charts: InstalledCharts;
  private batch?: { targets: Set<string>; namespaces: Set<string>; timer: NodeJS.Timeout };
  private lastBatchAt = -Infinity;

  constructor(
    private readonly connections: Connections,
    records: Records,
  ) {
    this.charts = new InstalledCharts(records, (target) =>
      this.pending().targets.add(targetKey(target)),
    );
  }

  watch(namespaces: Iterable<NamespaceRef>): Subscription {
    const wanted = groupBy(
      namespaces,
      (place) => this.coverages.get(clusterKey(place)) ?? this.cover(place),
    );
    for (const [coverage, places] of wanted) coverage.change(places, 1);
    return {
      dispose: () => {
        for (const [coverage, places] of wanted) {
          coverage.change(places, -1);
          if (coverage.isEmpty) this.coverages.delete(clusterKey(coverage.cluster));
        }
        wanted.clear();
        if (this.coverages.size === 0) this.charts.clear();
      },
    };
  }

  get(target: Target): ReleaseStatus {
    const feed = this.feedOf(target);
    if (!feed) return { kind: 'unknown', reason: 'Not connected.', loading: false };
    const stale = feed.problem?.message;
    if (feed.listed) {
      const record = feed.newest(target.namespace, target.name);
      if (record) return { kind: 'recorded', record, stale };
    }
    if (feed.problem?.code === 'forbidden')
      return { kind: 'forbidden', reason: feed.problem.message };
    if (feed.listed) return { kind: 'not-installed', stale };
    return { kind: 'unknown', reason: stale ?? `Connecting to ${target.server}.`, loading: !stale };
  }

  inNamespace(place: NamespaceRef): { target: Target; record: RecordSummary }[] {
    const { context, server, namespace } = place;
    const feed = this.feedOf(place);
    return (feed?.releasesIn(namespace) ?? []).flatMap((name) => {
      const record = feed?.newest(namespace, name);
      return record ? [{ target: { context, server, namespace, name }, record }] : [];
    });
  }

  chart(target: Target): InstalledChart | undefined {
    const record = this.feedOf(target)?.newest(target.namespace, target.name);
    return record && this.charts.get(target, record);
  }

  connection(context: string): ConnectionState {
    const feeds = [...this.coverages.values()]
      .filter(({ cluster }) => cluster.context === context)
      .flatMap((coverage) => coverage.feeds());
    // A refusal comes from a cluster that answers.
    const problem = feeds.find(({ problem }) => problem && problem.code !== 'forbidden')?.problem;
    if (problem) {
      const reason = problem.message;
      if (problem.code === 'login') return { kind: 'login-failed', reason };
      return { kind: hasCode(problem, 'configuration', 'moved') ? 'unusable' : 'retrying', reason };
    }
    if (feeds.length === 0) return { kind: 'idle' };
    return { kind: feeds.some(({ listed, problem }) => listed || problem) ? 'live' : 'connecting' };
  }

  dispose(): void {
    for (const coverage of this.coverages.values()) {
      for (const feed of coverage.feeds()) feed.dispose();
    }
    this.coverages.clear();
    this.charts.clear();
    clearTimeout(this.batch?.timer);
  }

  private feedOf(place: NamespaceRef): Feed | undefined {
    return this.coverages.get(clusterKey(place))?.feedOf(place.namespace);
  }

  private cover({ context, server }: ClusterRef): Coverage {
    const cluster = { context, server };
    const coverage = new Coverage(this.connections, cluster, {
      onRelease: (namespace, name) =>
        this.pending().targets.add(targetKey({ ...cluster, namespace, name })),
      onNamespace: (namespace) =>
        this.pending().namespaces.add(namespaceKey({ ...cluster, namespace })),
    });
    this.coverages.set(clusterKey(cluster), coverage);
    return coverage;
  }

  private pending(): { targets: Set<string>; namespaces: Set<string> } {
    if (this.batch) return this.batch;
    const change = { targets: new Set<string>(), namespaces: new Set<string>() };
    const delay = Math.max(
      firstBatchMilliseconds,
      this.lastBatchAt + batchMilliseconds - performance.now(),
    );
    const timer = setTimeout(() => {
      this.batch = undefined;
      this.lastBatchAt = performance.now();
      // A cluster may be back.
      if (change.namespaces.size > 0) this.charts.forgetFailures();
      this.changed.fire(change);
    }, delay);
    this.batch = { ...change, timer };
    return change;
  }
}

function clusterKey({ context, server }: ClusterRef): string {
  return `${context}\n${server}`;
}
