import type { Place } from '../../../../common/src/protocol';
import type { TreeNode } from './nodes';
import type { Tone } from './status';

/** All that a row draws, as plain data: a row is redrawn exactly when this changes. */
export interface Look {
  label: string;
  description?: string;
  icon?: string;
  tone?: Tone;
  /** Colours the label and puts a mark at the row's end, where no description is cut off. */
  mark?: 'error' | 'warning' | 'dimmed';
  tooltip?: string;
  accessibleName?: string;
  /** Words for the `when` clauses of menus. */
  contextValue?: string;
  expansion?: 'collapsed' | 'expanded';
  /** Run on a click. */
  action?: Action;
}

type Action =
  | { command: 'connect' | 'restartServer' | 'clearFilters' | 'selectEnvironment' }
  /** These get the row's node. */
  | { command: 'openDeclaration' | 'resolve' };

/** A row that says something about the rows around it. */
export interface NoticeNode {
  kind: 'notice';
  entry?: string;
  place?: Place;
}

export interface Row {
  id: string;
  node: TreeNode | NoticeNode;
  look: Look;
  children: Row[];
}
