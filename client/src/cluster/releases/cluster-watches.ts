// Decides which record watches one cluster needs: one for each namespace, or one for them all.
import type { ConnectionPool } from '../api/connections';
import type { ClusterRef, NamespaceRef } from '../model/types';
import { RecordWatch } from './record-watch';

/** Past this many namespaces, one watch of the whole cluster costs the server less than one each. */
const mostSingleWatches = 20;

interface ChangeListener {
  onRelease(namespace: string, name: string): void;
  onNamespace(namespace: string): void;
}

/** Counts the subscribers of each namespace, and keeps only the watches that they need. */
export class ClusterWatches {
  private readonly subscribers = new Map<string, number>();
  private readonly single = new Map<string, RecordWatch>();
  private whole?: RecordWatch;
  private wholeForbidden = false;

  constructor(
    private readonly connections: ConnectionPool,
    readonly cluster: ClusterRef,
    private readonly listener: ChangeListener,
  ) {}

  get isEmpty(): boolean {
    return this.subscribers.size === 0;
  }

  change(places: NamespaceRef[], by: 1 | -1): void {
    for (const { namespace } of places) {
      const before = this.subscribers.get(namespace) ?? 0;
      if (before + by > 0) this.subscribers.set(namespace, before + by);
      else this.subscribers.delete(namespace);
      if (before === 0 || before + by === 0) this.listener.onNamespace(namespace);
    }
    this.reconcile();
  }

  /**
   * The watch that covers a namespace. While one takes over from another, it is the one that has
   * answered.
   */
  watchOf(namespace: string): RecordWatch | undefined {
    if (!this.subscribers.has(namespace)) return undefined;
    const single = this.single.get(namespace);
    return single && (hasAnswered(single) || !this.whole) ? single : this.whole;
  }

  watches(): RecordWatch[] {
    return [...this.single.values(), ...(this.whole ? [this.whole] : [])];
  }

  private reconcile(): void {
    if (this.whole?.problem?.code === 'forbidden') {
      this.wholeForbidden = true;
      this.dropWhole();
    }
    const wantWhole = this.subscribers.size > mostSingleWatches && !this.wholeForbidden;
    if (wantWhole) this.whole ??= this.open(undefined);
    for (const [namespace, watch] of this.single) {
      if (this.subscribers.has(namespace) && !(wantWhole && this.whole?.listed)) continue;
      watch.dispose();
      this.single.delete(namespace);
    }
    if (wantWhole) return;
    for (const namespace of this.subscribers.keys()) {
      if (!this.single.has(namespace)) this.single.set(namespace, this.open(namespace));
    }
    if (this.whole && [...this.single.values()].every(hasAnswered)) this.dropWhole();
  }

  private dropWhole(): void {
    this.whole?.dispose();
    this.whole = undefined;
  }

  private open(namespace: string | undefined): RecordWatch {
    return new RecordWatch(this.connections, this.cluster, namespace, {
      onRelease: (inNamespace, name) => {
        if (this.subscribers.has(inNamespace)) this.listener.onRelease(inNamespace, name);
      },
      onState: () => {
        const affected = namespace === undefined ? this.subscribers.keys() : [namespace];
        for (const each of affected) this.listener.onNamespace(each);
        if (this.whole) this.reconcile();
      },
    });
  }
}

function hasAnswered(watch: RecordWatch): boolean {
  return watch.listed || watch.problem !== undefined;
}
