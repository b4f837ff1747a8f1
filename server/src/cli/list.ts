// The `helmfile-ls list` command, whose output and exit codes are those of `helmfile list`.
import { listReleases, load as loadEntry, type Listing, type Load } from '../state';
import { normalizePath } from '../text/paths';
import { Disk } from '../workspace/disk';
import { Overlay } from '../workspace/overlay';
import { cacheFolderOf } from '../workspace/setup';
import { entryOptionsOf, exitCodes, print, readStandardInput, type ListFlags } from './command-io';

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
  const cwd = normalizePath('.');
  const files = new Overlay(new Disk());
  let { file } = flags;
  if (file === '-') {
    const [name, text] = await readStandardInput(cwd);
    files.setText((file = name), text);
  }
  const { environment, kubeContext, helmfileVersion } = flags;
  const load = loadEntry({
    ...entryOptionsOf(flags),
    ...{ files, cwd, file, environment, kubeContext, helmfileVersion },
    variables: process.env,
    cacheFolder: cacheFolderOf(process.env),
  });

  const listing = listReleases(load, flags.selector ?? []);
  if (listing.message) console.error(listing.message);
  if (listing.faults.length > 0 || listing.unknowns.length > 0) await explain(listing, load, flags);
  if (listing.exitCode === exitCodes.noMatch && flags.allowNoMatchingRelease)
    return exitCodes.success;
  if (listing.exitCode === exitCodes.success) {
    const { rows } = listing;
    print(flags.output === 'json' ? `${JSON.stringify(rows, [...columns])}\n` : table(rows));
  }
  return listing.exitCode;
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

/**
 * Says on stderr why the listing fails, or what it cannot know. The rules are imported only here,
 * which keeps a plain `list` fast.
 */
async function explain({ faults, unknowns }: Listing, load: Load, flags: ListFlags): Promise<void> {
  const [{ diagnose, explainFaults }, { colorsFor, excerpt, placeOf }, { locator }] =
    await Promise.all([import('../rules'), import('./reports/human'), import('./reports/problem')]);
  const locate = locator(load.options.files, load.options.cwd);
  const colors = colorsFor(process.stderr, flags);
  const diagnostics = faults.length > 0 ? diagnose(load, { onError: console.error }) : [];
  for (const { span, code, message } of explainFaults(faults, diagnostics)) {
    console.error(
      excerpt({ ...locate(span), severity: 'error', code, message, related: [] }, colors),
    );
  }
  if (faults.length > 0) return;
  console.error('Some of this is <unknown>, and releases may be missing. Only helmfile can tell:');
  const reasons = unknowns.map(({ span, reason }) => `  ${placeOf(locate(span))}: ${reason}`);
  for (const reason of new Set(reasons)) console.error(reason);
}
