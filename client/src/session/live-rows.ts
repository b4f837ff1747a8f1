// Joins declared releases with their live status, for the tree, the code lenses and the graph.
import { cached } from '../../../common/src/collections';
import type { Deployment, Release } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import { namespaceKey, type NamespaceRef, type ResolvedTarget } from '../cluster/model/types';
import type { ReleaseRow, RowNote, UndeclaredRow } from '../ui/tree/nodes';
import { Emitter, type Subscription } from '../util/events';

type NoteSource = (row: ReleaseRow | UndeclaredRow) => RowNote | RowNote[] | undefined;

/** `onDidChange` is the one event on which every view of live status redraws. */
export class LiveRows {
  private readonly changed = new Emitter<void>();
  readonly onDidChange = this.changed.subscribe;
  private readonly noteSources: NoteSource[] = [];
  private targets = new WeakMap<Release, ResolvedTarget>();

  /** `clusters` gives nothing until the user has connected. */
  constructor(readonly clusters: () => Clusters | undefined) {}

  rowOf(deployment: Deployment, release: Release): ReleaseRow {
    const clusters = this.clusters();
    const { target, problem } = clusters ? this.targetOf(release, clusters) : notConnected;
    if (clusters && target) {
      return { deployment, release, target, status: clusters.statuses.get(target) };
    }
    const status = { kind: 'unknown', reason: problem ?? '', loading: false } as const;
    return { deployment, release, target: undefined, status };
  }

  notesOf(row: ReleaseRow | UndeclaredRow): RowNote[] {
    const notes = this.allNotesOf(row).filter(({ text }) => text);
    // Health is live, so an object that it misses overrules an earlier check.
    return notes.some(({ missing }) => missing)
      ? notes.filter(({ kind }) => kind !== 'upToDate')
      : notes;
  }

  /** Whether its health is still being read, or cannot be. */
  lacksHealth(row: ReleaseRow): boolean {
    return this.allNotesOf(row).some(({ unknown }) => unknown);
  }

  /** `source` is asked about every row on every refresh, so it must only look something up. */
  addNotes(source: NoteSource): void {
    this.noteSources.push(source);
  }

  /** Has every view build its rows again soon. Only those that turn out different are redrawn. */
  refresh(): void {
    this.changed.fire();
  }

  /** Drops the cached targets, since a changed kubeconfig may send releases elsewhere. */
  forgetTargets(): void {
    this.targets = new WeakMap();
  }

  private allNotesOf(row: ReleaseRow | UndeclaredRow): RowNote[] {
    return this.noteSources.flatMap((source) => source(row) ?? []);
  }

  private targetOf(release: Release, clusters: Clusters): ResolvedTarget {
    return cached(this.targets, release, () => {
      const hidden = release.unknown.find(({ field }) => identityFields.includes(field));
      if (!hidden) return clusters.resolve(release);
      return { problem: `Its ${hidden.field} is not known without running helmfile.` };
    });
  }
}

const identityFields = ['name', 'namespace', 'kubeContext'];
const notConnected: ResolvedTarget = { problem: 'Not connected to a cluster.' };

/** Keeps watches on the namespaces that one view needs live status for. */
export class StatusSubscription {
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
