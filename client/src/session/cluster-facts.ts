// Finds out what charts would see of the connected clusters, for the server.
import { distinctBy } from '../../../common/src/collections';
import type { ClusterFacts, Release } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import type { ClusterRef } from '../cluster/model/types';
import { Batch } from '../util/batch';
import { Emitter } from '../util/events';

/** A cluster that did not answer is asked again no sooner than this many milliseconds later. */
const retryAfter = 30_000;

interface Answer {
  facts?: ClusterFacts | undefined;
  /** When to ask again. */
  due: number;
}

export class ConnectedFacts {
  /** By a release's `kubeContext` as it is written. Undefined while there are none. */
  byContext: Record<string, ClusterFacts> | undefined;
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private readonly answers = new Map<string, Answer>();
  private readonly batch = new Batch(200, () => this.update());
  /** Looks soon at which clusters there are, and asks those that it has not asked yet. */
  readonly request = this.batch.request;

  /** `clusters` gives nothing until the user has connected. */
  constructor(
    private readonly clusters: () => Clusters | undefined,
    private readonly releases: () => Release[],
  ) {}

  /** A run may have installed or removed APIs. The old answers hold until the new ones come. */
  askAgain(): void {
    for (const answer of this.answers.values()) answer.due = 0;
    this.request();
  }

  dispose(): void {
    this.batch.dispose();
  }

  private update(): void {
    const clusters = this.clusters();
    if (!clusters) this.answers.clear();
    const placed = this.releases().filter(
      ({ unknown }) => !unknown.some(({ field }) => field === 'kubeContext'),
    );
    const known = distinctBy(placed, ({ kubeContext }) => kubeContext).flatMap((release) => {
      const target = clusters?.resolve(release).target;
      const facts = clusters && target && this.factsOf(clusters, target);
      return facts ? [[release.kubeContext, facts] as const] : [];
    });
    const byContext = known.length > 0 ? Object.fromEntries(known) : undefined;
    if (JSON.stringify(byContext) === JSON.stringify(this.byContext)) return;
    this.byContext = byContext;
    this.changed.fire();
  }

  private factsOf(clusters: Clusters, cluster: ClusterRef): ClusterFacts | undefined {
    const key = JSON.stringify([cluster.context, cluster.server]);
    const answer = this.answers.get(key) ?? { due: 0 };
    this.answers.set(key, answer);
    // Only a cluster that is being watched is asked, so that this never starts a login.
    if (answer.due <= Date.now() && clusters.statuses.connection(cluster.context).kind === 'live') {
      answer.due = Infinity;
      clusters.capabilities(cluster).then(
        (facts) => {
          answer.facts = facts;
          this.request();
        },
        () => (answer.due = Date.now() + retryAfter),
      );
    }
    return answer.facts;
  }
}
