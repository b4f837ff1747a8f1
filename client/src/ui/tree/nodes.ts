// What the rows of the releases tree stand for, which is what commands get as their argument.
import type { Disposable, TreeItem } from 'vscode';
import type { Deployment, Release } from '../../../../common/src/protocol';
import type { ReleaseStatus } from '../../cluster/model/releases';
import type { Target } from '../../cluster/model/types';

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

export interface ReleaseRow {
  deployment: Deployment;
  release: Release;
  /** Unset until the user connects, and where the release's place in a cluster cannot be told. */
  target?: Target;
  status: ReleaseStatus;
}

/** A release in the cluster that no file declares. `deployment` is the one it is listed under. */
export interface UndeclaredRow {
  deployment: Deployment;
  release?: undefined;
  target: Target;
  status: ReleaseStatus;
}

/** Something that a row says beside Helm's status. `LiveRows.addNotes` adds a source of them. */
export interface RowNote {
  /** The row's context value gets this word. `running` replaces the icon with a spinner. */
  kind: 'running' | 'waiting' | 'health' | 'changes' | 'upToDate' | 'drifted' | 'leftBehind';
  /** A few plain words for the row: `syncing`, `CrashLoopBackOff`, `2 left behind`. */
  text: string;
  /** A plain sentence for the tooltip. */
  detail?: string;
  /** Marks the row, and keeps it under the filter for what needs attention. */
  attention?: boolean;
  /** For health: an object of the release is gone. */
  missing?: boolean;
  /** For health: it is not known. While it is being read, the note has no text and is not shown. */
  unknown?: boolean;
}
