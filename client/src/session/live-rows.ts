import type { Deployment, Release } from '../../../server/src/protocol';
import { namespaceKey } from '../cluster/keys';
import type { Clusters, NamespaceRef, ResolvedTarget } from '../cluster/types';
import { Emitter, type Subscription } from '../common/events';
import type { ReleaseRow, RowFact, UndeclaredRow } from '../views/tree/model';

type FactSource = (row: ReleaseRow | UndeclaredRow) => RowFact | undefined;

/** Joins declared releases with what is known of them now, for the tree, lenses and the graph. */
export class LiveRows {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private readonly factSources: FactSource[] = [];
  private places = new WeakMap<Release, ResolvedTarget>();

  /** `clusters` gives nothing until the user has connected. */
  constructor(readonly clusters: () => Clusters | undefined) {}

  rowOf(deployment: Deployment, release: Release): ReleaseRow {
    const clusters = this.clusters();
    const { target, problem } = clusters ? this.placeOf(release, clusters) : notConnected;
    if (clusters && target) {
      return { deployment, release, target, status: clusters.statuses.get(target) };
    }
    const status = { kind: 'unknown', reason: problem ?? '', loading: false } as const;
    return { deployment, release, target: undefined, status };
  }

  factsOf(row: ReleaseRow | UndeclaredRow): RowFact[] {
    return this.factSources.flatMap((source) => source(row) ?? []);
  }

  addFacts(source: FactSource): void {
    this.factSources.push(source);
  }

  refresh(): void {
    this.changed.fire();
  }

  /** For when the kubeconfig has changed, and with it where releases go. */
  forgetPlaces(): void {
    this.places = new WeakMap();
  }

  private placeOf(release: Release, clusters: Clusters): ResolvedTarget {
    let place = this.places.get(release);
    if (!place) {
      const hidden = release.unknown.find(({ field }) => identityFields.includes(field));
      place = hidden
        ? { problem: `Its ${hidden.field} is not known without running helmfile.` }
        : clusters.resolve(release);
      this.places.set(release, place);
    }
    return place;
  }
}

/** The namespaces that one view needs live status for. */
export class Interest {
  private watched = '';
  private subscription: Subscription | undefined;

  constructor(private readonly live: LiveRows) {}

  set(namespaces: (NamespaceRef | undefined)[]): void {
    const clusters = this.live.clusters();
    const wanted = new Map<string, NamespaceRef>();
    for (const namespace of clusters ? namespaces : []) {
      if (namespace) wanted.set(namespaceKey(namespace), namespace);
    }
    const watched = [...wanted.keys()].sort().join('\0');
    if (watched === this.watched) return;
    this.watched = watched;
    // The new watch comes first, so that a namespace in both is not dropped and listed again.
    const earlier = this.subscription;
    this.subscription = wanted.size > 0 ? clusters?.statuses.watch(wanted.values()) : undefined;
    earlier?.dispose();
  }

  dispose(): void {
    this.set([]);
  }
}

const identityFields = ['name', 'namespace', 'kubeContext'];
const notConnected: ResolvedTarget = { problem: 'Not connected to a cluster.' };
