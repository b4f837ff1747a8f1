// The rows of the releases tree as plain data, and the comparison that finds the changed ones.
import type { Place } from '../../../../common/src/protocol';
import type { TreeNode } from './nodes';

export type Tone = 'good' | 'warning' | 'error' | 'busy' | 'quiet';

/** All that a row draws, as plain data: a row is redrawn exactly when this changes. */
export interface RowAppearance {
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
  /** The command that a click on the row runs. */
  action?: Action;
}

type Action =
  | { command: 'connect' | 'restartServer' | 'clearFilters' | 'selectEnvironment' }
  /** These commands get the row's node as their argument. */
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
  appearance: RowAppearance;
  children: Row[];
}

/** The ids of the topmost rows that must be redrawn, or `all` if the top level itself changed. */
export function changedRows(before: Row[], after: Row[]): string[] | 'all' {
  if (before.length !== after.length) return 'all';
  const changed: string[] = [];
  for (const [index, row] of after.entries()) {
    const earlier = before[index];
    if (earlier?.id !== row.id) return 'all';
    const same =
      earlier.appearance === row.appearance ||
      JSON.stringify(earlier.appearance) === JSON.stringify(row.appearance);
    const below = same ? changedRows(earlier.children, row.children) : 'all';
    for (const id of below === 'all' ? [row.id] : below) changed.push(id);
  }
  return changed;
}
