import type { Release } from '../../../server/src/protocol';
import type { ReleaseRow, RowFact } from './tree/model';
import { shortStatus } from './tree/status';

/** A loop or a file included twice declares several releases on one line. */
export function releasesByLine(releases: Release[]): Map<number, Release[]> {
  const lines = new Map<number, Release[]>();
  for (const release of releases) {
    const { line } = release.declaration.range.start;
    const together = lines.get(line) ?? [];
    together.push(release);
    lines.set(line, together);
  }
  return lines;
}

/** `deployed · rev 3`, or for several releases `2 deployed, 1 not installed`. */
export function statusTitle(rows: ReleaseRow[], factsOf: (row: ReleaseRow) => RowFact[]): string {
  const [only] = rows;
  if (only && rows.length === 1) {
    const revision = only.status.kind === 'recorded' && `rev ${only.status.record.revision}`;
    const disabled = !only.release.enabled && 'disabled';
    return [shortStatus(only, factsOf(only)), revision, disabled].filter(Boolean).join(' · ');
  }
  const counts = new Map<string, number>();
  for (const row of rows) {
    const status = shortStatus(row, factsOf(row));
    counts.set(status, (counts.get(status) ?? 0) + 1);
  }
  return [...counts].map(([status, count]) => `${count} ${status}`).join(', ');
}
