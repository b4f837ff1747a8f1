import { groupBy } from '../../../common/src/collections';
import type { Release } from '../../../common/src/protocol';
import type { ReleaseRow, RowFact } from './tree/model';
import { shortStatus } from './tree/status';

/** A loop or a file included twice declares several releases on one line. */
export function releasesByLine(releases: Release[]): Map<number, Release[]> {
  return groupBy(releases, ({ declaration }) => declaration.range.start.line);
}

/** `deployed · rev 3`, or for several releases `2 deployed, 1 not installed`. */
export function statusTitle(rows: ReleaseRow[], factsOf: (row: ReleaseRow) => RowFact[]): string {
  const [only] = rows;
  if (only && rows.length === 1) {
    const revision = only.status.kind === 'recorded' && `rev ${only.status.record.revision}`;
    const disabled = !only.release.enabled && 'disabled';
    return [shortStatus(only, factsOf(only)), revision, disabled].filter(Boolean).join(' · ');
  }
  const byStatus = groupBy(rows, (row) => shortStatus(row, factsOf(row)));
  return [...byStatus].map(([status, alike]) => `${alike.length} ${status}`).join(', ');
}
