import { namespaceKey } from '../cluster/keys';
import type { NamespaceRef } from '../cluster/types';
import type { Subscription } from '../util/events';
import type { LiveRows } from './live-rows';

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
