// Opens and closes the providers of the rows below an expanded release.
import { targetKey } from '../../cluster/model/types';
import { messageOf } from '../../util/untyped';
import type { DetailNode, DetailProvider, OpenDetails, ReleaseNode, UndeclaredNode } from './nodes';

type Owner = ReleaseNode | UndeclaredNode;

/** What is open below one expanded release. */
export class RowDetails {
  private readonly open = new Map<DetailProvider, OpenDetails>();
  private subject = '';

  constructor(
    private readonly owner: Owner,
    private readonly redraw: () => void,
  ) {}

  /** Opens the providers that apply now and closes the rest. Says whether that changed anything. */
  update(providers: DetailProvider[]): boolean {
    const subject = this.owner.target ? targetKey(this.owner.target) : '';
    const moved = subject !== this.subject;
    this.subject = subject;
    const wanted = providers.filter((provider) => provider.applies(this.owner));
    const closing = [...this.open.keys()].filter((open) => moved || !wanted.includes(open));
    for (const provider of closing) {
      this.open.get(provider)?.dispose();
      this.open.delete(provider);
    }
    const opening = wanted.filter((provider) => !this.open.has(provider));
    for (const provider of opening) this.open.set(provider, provider.open(this.owner, this.redraw));
    return closing.length + opening.length > 0;
  }

  async children(): Promise<DetailNode[]> {
    const inOrder = [...this.open].sort(([a], [b]) => a.order - b.order);
    return (await Promise.all(inOrder.map(([, details]) => childrenOf(details)))).flat();
  }

  dispose(): void {
    this.update([]);
  }
}

/**
 * The children of a detail row. A failure becomes a row itself, so that the other rows still show.
 */
export async function childrenOf(parent: Pick<DetailNode, 'children'>): Promise<DetailNode[]> {
  try {
    return (await parent.children?.()) ?? [];
  } catch (error) {
    const tooltip = messageOf(error);
    return [
      { kind: 'detail', item: { label: 'Could not be read', description: tooltip, tooltip } },
    ];
  }
}
