// What the commands that go through every entry file and environment share.
import { distinctBy } from '../../../common/src/collections';
import type { ServerSettings } from '../../../common/src/protocol';
import { releasesToInstall } from '../charts';
import { loadOnce, type CheckOptions } from '../service/check-once';
import { listReleases } from '../state';
import { normalizePath } from '../text/paths';
import {
  entryOptionsOf,
  exitCodes,
  readStandardInput,
  type ChartFlags,
  type WorkspaceFlags,
} from './command-io';
import { refuseUnreachedEnvironment } from './environment-flag';
import { printFaults } from './loading';

export async function workspaceOptionsOf(
  flags: WorkspaceFlags,
  settings?: ServerSettings,
): Promise<Omit<CheckOptions, 'paths' | 'onError'>> {
  const { helmfileVersion, helmVersion, include, exclude } = flags;
  const cwd = normalizePath('.');
  const input = flags.file === '-' ? await readStandardInput(cwd) : undefined;
  const file = input?.[0] ?? (flags.file && normalizePath(flags.file));
  return {
    folder: cwd,
    texts: new Map(input && [input]),
    client: {
      helmfileVersion,
      helmVersion,
      settings: { ...settings, files: { include, exclude } },
    },
    variables: process.env,
    flags: {
      entry: file ? { file, cwd } : undefined,
      environment: flags.environment || undefined,
      options: entryOptionsOf(flags),
    },
  };
}

export function sayThereIsNoEntry(): void {
  console.error('No file under this folder has the name or the content of a state file.');
  console.error('If there is one, name it with --file or --include.');
}

/**
 * The releases that the selectors choose, in every environment. What keeps a state file from loading
 * is said on stderr, and the releases of the others are given all the same.
 */
export async function chosenReleases(flags: ChartFlags) {
  const options = await workspaceOptionsOf(flags);
  const { workspace, loads } = loadOnce({ ...options, paths: [], onError: console.error });
  const selectors = flags.selector ?? [];
  const listings = loads.map((load) => ({ load, ...listReleases(load, selectors) }));
  const failed = listings.filter(({ exitCode }) => exitCode === exitCodes.failure);
  if (loads.length === 0) sayThereIsNoEntry();
  if (failed.length === 0) refuseUnreachedEnvironment(flags, loads);
  for (const { load, faults, message } of distinctBy(failed, ({ faults, message }) =>
    JSON.stringify([message, faults.map(({ origin }) => [origin.file, origin.start])]),
  )) {
    if (message) console.error(message);
    await printFaults(faults, load, flags);
  }
  const gaps = loads.flatMap((load) => load.unknownContent.map(({ unknown }) => unknown.reason));
  for (const reason of new Set(gaps)) console.error(`Releases may be missing, since ${reason}.`);

  const releases = loads.flatMap((load) => releasesToInstall(load, selectors));
  let exitCode: number =
    failed.length > 0 || loads.length === 0 ? exitCodes.failure : exitCodes.success;
  if (!exitCode && selectors.length > 0 && releases.length === 0) {
    console.error('No release that a sync installs matches the selector.');
    exitCode = exitCodes.noMatch;
  }
  return { workspace, loads, releases, exitCode };
}
