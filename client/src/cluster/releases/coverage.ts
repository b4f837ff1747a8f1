import type { Connections } from '../connections';
import type { ClusterRef, NamespaceRef } from '../types';
import { Feed } from './feed';

/** Past this many namespaces, one watch of the whole cluster costs the server less than one each. */
const mostSingleWatches = 20;

interface CoverageListener {
  onRelease(namespace: string, name: string): void;
  onNamespace(namespace: string): void;
}

/** Keeps just the feeds that the wanted namespaces of one cluster need. */
export class Coverage {
  private readonly interest = new Map<string, number>();
  private readonly single = new Map<string, Feed>();
  private whole?: Feed;
  private wholeForbidden = false;

  constructor(
    private readonly connections: Connections,
    readonly cluster: ClusterRef,
    private readonly listener: CoverageListener,
  ) {}

  get isEmpty(): boolean {
    return this.interest.size === 0;
  }

  change(places: NamespaceRef[], by: 1 | -1): void {
    for (const { namespace } of places) {
      const before = this.interest.get(namespace) ?? 0;
      if (before + by > 0) this.interest.set(namespace, before + by);
      else this.interest.delete(namespace);
      if (before === 0 || before + by === 0) this.listener.onNamespace(namespace);
    }
    this.reconcile();
  }

  /** While one feed takes over from another, the one that has answered speaks. */
  feedOf(namespace: string): Feed | undefined {
    if (!this.interest.has(namespace)) return undefined;
    const single = this.single.get(namespace);
    return single && (hasAnswered(single) || !this.whole) ? single : this.whole;
  }

  feeds(): Feed[] {
    return [...this.single.values(), ...(this.whole ? [this.whole] : [])];
  }

  private reconcile(): void {
    if (this.whole?.problem?.code === 'forbidden') {
      this.wholeForbidden = true;
      this.dropWhole();
    }
    const wantWhole = this.interest.size > mostSingleWatches && !this.wholeForbidden;
    if (wantWhole) this.whole ??= this.open(undefined);
    for (const [namespace, feed] of this.single) {
      if (this.interest.has(namespace) && !(wantWhole && this.whole?.listed)) continue;
      feed.dispose();
      this.single.delete(namespace);
    }
    if (wantWhole) return;
    for (const namespace of this.interest.keys()) {
      if (!this.single.has(namespace)) this.single.set(namespace, this.open(namespace));
    }
    if (this.whole && [...this.single.values()].every(hasAnswered)) this.dropWhole();
  }

  private dropWhole(): void {
    this.whole?.dispose();
    this.whole = undefined;
  }

  private open(namespace: string | undefined): Feed {
    return new Feed(this.connections, this.cluster, namespace, {
      onRelease: (inNamespace, name) => {
        if (this.interest.has(inNamespace)) this.listener.onRelease(inNamespace, name);
      },
      onState: () => {
        const affected = namespace === undefined ? this.interest.keys() : [namespace];
        for (const each of affected) this.listener.onNamespace(each);
        if (this.whole) this.reconcile();
      },
    });
  }
}

function hasAnswered(feed: Feed): boolean {
  return feed.listed || feed.problem !== undefined;
}
