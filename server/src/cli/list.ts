// The `helmfile-ls list` command, whose output and exit codes are those of `helmfile list`.
import { listReleases } from '../state';
import { Disk } from '../workspace/disk';
import { exitCodes, print, type ListFlags } from './command-io';
import { exitCodeOf, loadFor } from './loading';
import { table } from './reports/table';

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
    const cells = () => rows.map((row) => columns.map((column) => String(row[column])));
    print(
      flags.output === 'json' ? `${JSON.stringify(rows, [...columns])}\n` : table(columns, cells()),
    );
  }
  return exitCode;
}
