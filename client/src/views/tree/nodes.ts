import type { Disposable, TreeItem } from 'vscode';
import type { Deployment, Release } from '../../../../common/src/protocol';
import type { Target } from '../../cluster/types';
import type { ReleaseRow, RowFact, UndeclaredRow } from './model';

export const releasesViewId = 'helmfileWorkspace.releases';

/** What a command gets when it is run from a row of the releases tree. */
export type TreeNode = EntryNode | GroupNode | ReleaseNode | UndeclaredGroupNode | UndeclaredNode;

export interface EntryNode {
  kind: 'entry';
  deployment: Deployment;
  /** The rows under it: not all of the deployment's while a filter is on. */
  releases: Release[];
  filtered: boolean;
}

export interface GroupNode {
  kind: 'group';
  deployment: Deployment;
  releases: Release[];
}

export interface ReleaseNode extends ReleaseRow {
  kind: 'release';
}

interface UndeclaredGroupNode {
  kind: 'undeclaredGroup';
  deployment: Deployment;
  targets: Target[];
}

export interface UndeclaredNode extends UndeclaredRow {
  kind: 'undeclared';
}

/** Releases by key, as a code lens or a button passes them. Without `keys`, the whole file. */
export interface ReleaseChoice {
  kind: 'choice';
  entry: string;
  environment: string;
  keys?: string[];
}

/** A row below a release. Commands run from it get this very object, so extend it as needed. */
export interface DetailNode {
  kind: 'detail';
  /** Give it an `id` that is unique among its siblings; the tree makes that unique overall. */
  item: TreeItem;
  children?(): DetailNode[] | Promise<DetailNode[]>;
}

/** Supplies rows below releases, such as their objects or their history. */
export interface DetailProvider {
  /** Lower comes first: leftovers 10, objects 20, history 30. */
  order: number;
  /** Whether the row has anything to expand. Asked for every row, so it must be cheap. */
  applies(row: ReleaseNode | UndeclaredNode): boolean;
  /**
   * Called when the row is expanded. The result is disposed when the row is collapsed or gone, or
   * the view is hidden. After `redraw`, the tree asks for `children` again.
   */
  open(row: ReleaseNode | UndeclaredNode, redraw: () => void): OpenDetails;
}

export interface OpenDetails extends Disposable {
  children(): DetailNode[] | Promise<DetailNode[]>;
}

/** How other parts of the extension add to the releases tree. */
export interface TreeExtensions {
  addDetails(provider: DetailProvider): void;
  /** `factOf` is asked for every row on every refresh, so it must only look something up. */
  addFacts(factOf: (row: ReleaseRow | UndeclaredRow) => RowFact | undefined): void;
  /** Says that a fact, or `applies`, may have changed. Batched; only changed rows are redrawn. */
  refresh(): void;
  /** Shows and expands a release's row, if it is in the tree. */
  reveal(entry: string, releaseKey: string): Promise<void>;
}
