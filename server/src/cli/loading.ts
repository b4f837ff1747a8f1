// What the commands that stand in for one of helmfile's share: one load, and the report of its trouble.
import type { ChartFiles } from '../charts';
import { load as loadEntry, type Fault, type Listing, type Load } from '../state';
import { normalizePath } from '../text/paths';
import { Overlay } from '../workspace/overlay';
import { cacheFolderOf } from '../workspace/setup';
import { entryOptionsOf, exitCodes, readStandardInput, type SelectingFlags } from './command-io';

export async function loadFor(flags: SelectingFlags, disk: ChartFiles): Promise<Load> {
  const cwd = normalizePath('.');
  const files = new Overlay(disk);
  let { file } = flags;
  if (file === '-') {
    const [name, text] = await readStandardInput(cwd);
    files.setText((file = name), text);
  }
  const { environment, kubeContext, helmfileVersion } = flags;
  return loadEntry({
    ...entryOptionsOf(flags),
    ...{ files, cwd, file, environment, kubeContext, helmfileVersion },
    variables: process.env,
    cacheFolder: cacheFolderOf(process.env),
  });
}

/** Says on stderr why the listing fails, or what it cannot know. */
export async function exitCodeOf(
  listing: Listing,
  load: Load,
  flags: SelectingFlags,
): Promise<number> {
  const { message, faults, unknowns, exitCode } = listing;
  if (message) console.error(message);
  if (faults.length > 0) await printFaults(faults, load, flags);
  else if (unknowns.length > 0) {
    const [{ placeOf }, locate] = await Promise.all([import('./reports/human'), locatorOf(load)]);
    console.error(
      'Some of this is <unknown>, and releases may be missing. Only helmfile can tell:',
    );
    const reasons = unknowns.map(({ span, reason }) => `  ${placeOf(locate(span))}: ${reason}`);
    for (const reason of new Set(reasons)) console.error(reason);
  }
  return exitCode === exitCodes.noMatch && flags.allowNoMatchingRelease
    ? exitCodes.success
    : exitCode;
}

/** The rules are imported only here, which keeps a command fast where nothing is wrong. */
export async function printFaults(
  faults: readonly Fault[],
  load: Load,
  flags: SelectingFlags,
): Promise<void> {
  const [{ diagnose, explainFaults }, { colorsFor, excerpt }, locate] = await Promise.all([
    import('../rules'),
    import('./reports/human'),
    locatorOf(load),
  ]);
  const colors = colorsFor(process.stderr, flags);
  const diagnostics = diagnose(load, { onError: console.error });
  for (const { span, code, message } of explainFaults(faults, diagnostics))
    console.error(
      excerpt({ ...locate(span), severity: 'error', code, message, related: [] }, colors),
    );
}

async function locatorOf({ options }: Load) {
  const { locator } = await import('./reports/problem');
  return locator((file) => {
    const content = options.files.read(file);
    return 'text' in content ? content.text : undefined;
  }, options.cwd);
}
