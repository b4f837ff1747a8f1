import type { Deployment, Release } from '../../../common/src/protocol';
import type { Clusters, ResolvedTarget } from '../cluster/types';
import { Emitter } from '../util/events';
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

const identityFields = ['name', 'namespace', 'kubeContext'];
const notConnected: ResolvedTarget = { problem: 'Not connected to a cluster.' };
