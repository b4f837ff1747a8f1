// The releases tree's widget. It draws the rows that it is given, and redraws only those that
// changed.
import {
  Disposable,
  EventEmitter,
  window,
  type LogOutputChannel,
  type TreeDataProvider,
  type TreeItem,
} from 'vscode';
import { messageOf } from '../../util/untyped';
import { childrenOf, RowDetails } from './details';
import { markDecorations, treeItemOf } from './items';
import {
  releasesViewId,
  type DetailNode,
  type DetailProvider,
  type ReleaseNode,
  type UndeclaredNode,
} from './nodes';
import { changedRows, type Row } from './rows';

type Element = Row['node'] | DetailNode;

/** views/tree/view.ts decides what the rows are, and hands them to `show`. */
export class ReleasesTree implements TreeDataProvider<Element> {
  private readonly changed = new EventEmitter<Element[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly view = window.createTreeView<Element>(releasesViewId, {
    treeDataProvider: this,
    canSelectMany: true,
    showCollapseAll: true,
  });

  private roots: Row[] = [];
  private rows = new Map<string, Row>();
  private readonly ids = new WeakMap<Element, string>();
  private readonly parents = new WeakMap<Element, Element | undefined>();
  private readonly expanded = new Set<string>();
  private readonly providers: DetailProvider[] = [];
  private readonly details = new Map<string, RowDetails>();
  /** The rows whose details have changed since the last `show`. */
  private readonly outdated = new Set<string>();
  private readonly subscriptions = Disposable.from(
    this.view,
    window.registerFileDecorationProvider(markDecorations),
    this.view.onDidExpandElement(({ element }) => this.setExpanded(element, true)),
    this.view.onDidCollapseElement(({ element }) => this.setExpanded(element, false)),
    this.view.onDidChangeVisibility(() => this.source.refresh()),
  );

  constructor(
    private readonly source: { refresh(): void },
    private readonly log: LogOutputChannel,
  ) {}

  /** Returns whether it has told the editor of a change. */
  show(roots: Row[]): boolean {
    const changed = changedRows(this.roots, roots);
    const earlier = this.rows;
    this.rows = new Map();
    this.roots = roots;
    this.adopt(roots, undefined, earlier);
    for (const id of this.expanded) if (!this.rows.has(id)) this.expanded.delete(id);
    const reopened = this.updateDetails();

    const ids =
      changed === 'all' ? undefined : new Set([...changed, ...reopened, ...this.outdated]);
    this.outdated.clear();
    const nodes = ids && [...ids].flatMap((id) => this.rows.get(id)?.node ?? []);
    if (nodes?.length === 0) return false;
    this.changed.fire(nodes);
    return true;
  }

  /** Whether the children of this row can be seen, as far as the row itself goes. */
  isOnDisplay(id: string): boolean {
    return this.view.visible && this.expanded.has(id);
  }

  hasDetails(node: ReleaseNode | UndeclaredNode): boolean {
    return this.providers.some((provider) => provider.applies(node));
  }

  addDetails(provider: DetailProvider): void {
    this.providers.push(provider);
  }

  /** Shows and expands the row of a release, if it is in the tree. */
  async reveal(entry: string, releaseKey: string): Promise<void> {
    const node = [...this.rows.values()]
      .map((row) => row.node)
      .filter((node) => node.kind === 'release')
      .find(({ deployment, release }) => deployment.entry === entry && release.key === releaseKey);
    try {
      if (node) await this.view.reveal(node, { expand: true, focus: true });
    } catch (error) {
      this.log.warn(`Could not reveal a release: ${messageOf(error)}`);
    }
  }

  getTreeItem(element: Element): TreeItem {
    const id = this.ids.get(element) ?? '';
    if (element.kind === 'detail') return { ...element.item, id };
    const row = this.rows.get(id);
    return row ? treeItemOf(row) : { id, label: '' };
  }

  getParent(element: Element): Element | undefined {
    return this.parents.get(element);
  }

  async getChildren(element?: Element): Promise<Element[]> {
    if (!element) return this.roots.map((row) => row.node);
    if (element.kind === 'detail') return this.place(await childrenOf(element), element);
    const id = this.ids.get(element) ?? '';
    // A row that starts out expanded sends no event.
    if (!this.expanded.has(id)) this.setExpanded(element, true);
    if (element.kind !== 'release' && element.kind !== 'undeclared') {
      return this.rows.get(id)?.children.map((row) => row.node) ?? [];
    }
    if (!this.details.has(id)) this.updateDetails();
    return this.place((await this.details.get(id)?.children()) ?? [], element);
  }

  dispose(): void {
    for (const details of this.details.values()) details.dispose();
    this.subscriptions.dispose();
  }

  private redraw(id: string): void {
    this.outdated.add(id);
    this.source.refresh();
  }

  /** The editor knows an element by identity, so a row keeps its node and gets new contents. */
  private adopt(rows: Row[], parent: Element | undefined, earlier: Map<string, Row>): void {
    for (const row of rows) {
      row.node = Object.assign(earlier.get(row.id)?.node ?? {}, row.node);
      this.rows.set(row.id, row);
      this.ids.set(row.node, row.id);
      this.parents.set(row.node, parent);
      this.adopt(row.children, row.node, earlier);
    }
  }

  private place(nodes: DetailNode[], parent: Element): DetailNode[] {
    const taken = new Set<string>();
    for (const [index, node] of nodes.entries()) {
      const own = node.item.id;
      const id = own === undefined || taken.has(own) ? `#${index}` : own;
      taken.add(id);
      this.ids.set(node, `${this.ids.get(parent)}\ndetail\n${id}`);
      this.parents.set(node, parent);
    }
    return nodes;
  }

  private setExpanded(element: Element, expanded: boolean): void {
    const id = this.ids.get(element);
    if (id === undefined || element.kind === 'detail') return;
    if (expanded) this.expanded.add(id);
    else this.expanded.delete(id);
    this.source.refresh();
  }

  /** Details are open exactly while they can be seen. Gives the rows whose details changed. */
  private updateDetails(): string[] {
    for (const [id, details] of this.details) {
      if (this.showsChildren(this.rows.get(id)?.node)) continue;
      details.dispose();
      this.details.delete(id);
    }
    return [...this.expanded].filter((id) => {
      const node = this.rows.get(id)?.node;
      if (node?.kind !== 'release' && node?.kind !== 'undeclared') return false;
      if (!this.showsChildren(node)) return false;
      const details = this.details.get(id) ?? new RowDetails(node, () => this.redraw(id));
      this.details.set(id, details);
      return details.update(this.providers);
    });
  }

  private showsChildren(element: Element | undefined): boolean {
    if (!element || !this.isOnDisplay(this.ids.get(element) ?? '')) return false;
    const parent = this.parents.get(element);
    return parent === undefined || this.showsChildren(parent);
  }
}
