import type { Row } from './look';

/** The ids of the topmost rows that must be redrawn, or `all` if the top level itself changed. */
export function changedRows(before: Row[], after: Row[]): string[] | 'all' {
  if (before.length !== after.length) return 'all';
  const changed: string[] = [];
  for (const [index, row] of after.entries()) {
    const earlier = before[index];
    if (earlier?.id !== row.id) return 'all';
    const same = JSON.stringify(earlier.look) === JSON.stringify(row.look);
    const below = same ? changedRows(earlier.children, row.children) : 'all';
    for (const id of below === 'all' ? [row.id] : below) changed.push(id);
  }
  return changed;
}
