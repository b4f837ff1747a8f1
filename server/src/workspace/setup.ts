// What an entry is loaded with, from the settings, the flags and the OS variables.
import type { EntryOptions } from '../../../common/src/protocol';
import { withoutRetargeting, type Variables } from '../../../common/src/variables';
import { isInside, normalizePath, resolvePath } from '../text/paths';
import type { Candidate } from './candidates';
import type { EntrySetup } from './entry';
import type { Snapshot } from './snapshot';
import { cacheFolderOf } from './variables';

/** How the program was started. */
export interface Invocation {
  readonly variables: Variables;
  /** For the command line, whose flags hold for every entry. */
  readonly flags?: {
    /** Replaces the search. */
    readonly entry?: { readonly file: string; readonly cwd: string } | undefined;
    /** The only one to check. */
    readonly environment?: string | undefined;
    readonly options: EntryOptions;
  };
}

type Surroundings = Pick<Snapshot, 'files' | 'folders' | 'client'>;

/** `workspace` is asked again each time for the picked environment. */
export function setUpEntry(
  { file, orphan }: Candidate,
  workspace: Surroundings,
  { variables: inherited, flags }: Invocation,
): EntrySetup {
  const { trusted, helmfileVersion, settings } = workspace.client;
  const given = { ...inherited, ...settings?.env };
  const variables = flags ? given : withoutRetargeting(given);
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
  };
}

function pickedFor(file: string, { client, folders }: Surroundings): string | undefined {
  const isFile = (path: string) =>
    normalizePath(path) === file || folders.some((top) => resolvePath(top, path) === file);
  return Object.entries(client.environments ?? {}).find(([path]) => isFile(path))?.[1] || undefined;
}

function optionsOf(file: string, { client, folders }: Surroundings): EntryOptions {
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
