// What an entry is loaded with, from the settings, the flags and the OS variables.
import { homedir } from 'node:os';
import picomatch from 'picomatch';
import type { EntryOptions } from '../../../common/src/protocol';
import { withoutRetargeting, type Variables } from '../../../common/src/variables';
import { isInside, normalizePath, resolvePath } from '../text/paths';
import type { EntryCandidate } from './candidates';
import type { EntrySetup } from './entry-loader';
import type { Snapshot } from './snapshot';

/** How the program was started. */
export interface Invocation {
  readonly variables: Variables;
  /** Set by the command line, whose flags hold for every entry. */
  readonly flags?: {
    /** The entry that `-f` names. With it, the folders are not searched. */
    readonly entry?: { readonly file: string; readonly cwd: string } | undefined;
    /** The only environment to check. */
    readonly environment?: string | undefined;
    readonly options: EntryOptions;
  };
}

type WorkspaceSettings = Pick<Snapshot, 'files' | 'folders' | 'client'>;

/**
 * Gathers what one entry is loaded with. `workspace` is kept, and asked each time for the picked
 * environment.
 */
export function setUpEntry(
  { file, orphan }: EntryCandidate,
  workspace: WorkspaceSettings,
  { variables: inherited, flags }: Invocation,
): EntrySetup {
  const { trusted, helmfileVersion, settings } = workspace.client;
  const given = { ...inherited, ...settings?.env };
  const variables = flags ? given : withoutRetargeting(given);
  const unchecked = (settings?.environments?.unchecked ?? []).filter(Boolean);
  const matchesUnchecked = picomatch(unchecked, { dot: true });
  return {
    file,
    cwd: flags?.entry?.cwd,
    orphan,
    options: flags?.options ?? optionsOf(file, workspace),
    files: workspace.files,
    common:
      trusted === false
        ? { helmfileVersion }
        : { helmfileVersion, variables, cacheFolder: cacheFolderOf(variables) },
    picked: () =>
      flags?.environment ??
      pickedFor(file, workspace) ??
      (variables.HELMFILE_ENVIRONMENT || undefined),
    onlyPicked: flags?.environment !== undefined,
    isUnchecked: (name) => unchecked.includes(name) || matchesUnchecked(name),
    showsStart: flags === undefined,
  };
}

function pickedFor(file: string, { client, folders }: WorkspaceSettings): string | undefined {
  const isFile = (path: string) =>
    normalizePath(path) === file || folders.some((top) => resolvePath(top, path) === file);
  return Object.entries(client.environments ?? {}).find(([path]) => isFile(path))?.[1] || undefined;
}

function optionsOf(file: string, { client, folders }: WorkspaceSettings): EntryOptions {
  for (const folder of folders.filter((each) => isInside(file, each))) {
    for (const [path, options] of Object.entries(client.settings?.entries ?? {})) {
      if (resolvePath(folder, path) !== file) continue;
      const { namespace, stateValuesSet, stateValuesSetString } = options;
      const stateValuesFiles = options.stateValuesFiles?.map((each) => resolvePath(folder, each));
      return { namespace, stateValuesFiles, stateValuesSet, stateValuesSetString };
    }
  }
  return {};
}

/** Where helmfile keeps the remote files that it has fetched, by Go's rules for a cache folder. */
export function cacheFolderOf(variables: Variables, platform = process.platform): string {
  const { HELMFILE_CACHE_HOME, HOME = homedir(), LOCALAPPDATA, XDG_CACHE_HOME } = variables;
  if (HELMFILE_CACHE_HOME) return normalizePath(HELMFILE_CACHE_HOME);
  if (platform === 'win32') return resolvePath(LOCALAPPDATA ?? HOME, 'helmfile');
  if (platform === 'darwin') return resolvePath(HOME, 'Library/Caches/helmfile');
  return resolvePath(XDG_CACHE_HOME || resolvePath(HOME, '.cache'), 'helmfile');
}
