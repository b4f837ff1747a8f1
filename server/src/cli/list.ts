// The `helmfile-ls list` command, whose output and exit codes are those of `helmfile list`.
import { listReleases, type Listing } from '../state';
import { Disk } from '../workspace/disk';
import { exitCodes, print, type ListFlags } from './command-io';
import { exitCodeOf, loadFor } from './loading';

const columns = [
  'name',
  'namespace',
  'enabled',
  'installed',
  'labels',
  'chart',
  'version',
] as const;

export async function list(flags: ListFlags): Promise<number> {
  const load = await loadFor(flags, new Disk());
  const listing = listReleases(load, flags.selector ?? []);
  const exitCode = await exitCodeOf(listing, load, flags);
  if (listing.exitCode === exitCodes.success) {
    const { rows } = listing;
    print(flags.output === 'json' ? `${JSON.stringify(rows, [...columns])}\n` : table(rows));
  }
  return exitCode;
}

/** Lays the rows out as helmfile does, with cells padded with spaces and joined by tabs. */
function table(rows: Listing['rows']): string {
  const lines = [
    columns.map((column) => column.toUpperCase()),
    ...rows.map((row) => columns.map((column) => String(row[column]))),
  ];
  const widths = columns.map((_, index) =>
    lines.reduce((widest, cells) => Math.max(widest, cells[index]?.length ?? 0), 0),
  );
  const padded = (cells: string[]) => cells.map((cell, index) => cell.padEnd(widths[index] ?? 0));
  return lines.map((cells) => `${padded(cells).join('\t').trimEnd()}\n`).join('');
}
