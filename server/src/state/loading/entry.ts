// Finds the state files that `-f` stands for, and the values that the command line hands them.
import { compareText, type ValueMap } from '../../template';
import { resolvePath } from '../../text/paths';
import { parseYaml } from '../../yaml';
import { WrittenText, type EnvironmentScope, type Files } from '../model';
import type { LoadNotes } from '../sources/load-notes';
import type { Reader } from '../sources/reader';
import { parseRemote } from '../sources/remote';
import { commandLineValues } from '../values/assignments';
import { layer, layerWithoutNulls, noValues, override, patchWithoutNulls } from '../values/merge';
import { emptyScope, reparseMap } from '../values/scope';
import { loadValuesList } from './state-values';

const defaultFiles = ['helmfile.yaml', 'helmfile.yaml.gotmpl'];
const defaultFolder = 'helmfile.d';
/** What helmfile 0.x falls back on. */
const formerFile = 'charts.yaml';
export const defaultNames = [...defaultFiles, defaultFolder];

/** Ends a load before any state file is read. Its message is for the user. */
export class EntryError extends Error {}

/** The path that `-f` gives, or else the one that helmfile looks for. */
export function entryPath(reader: Reader): string {
  const { cwd, file, has, isVersion0, remoteDisabled } = reader.settings;
  if (remoteDisabled && !has.runsWithoutInsecureFeatures) {
    throw new EntryError(
      'Your helmfile crashes whenever HELMFILE_DISABLE_INSECURE_FEATURES is set. Unset it, or upgrade helmfile.',
    );
  }
  if (file) {
    const path = resolvePath(cwd, file);
    if (reader.stat(path) !== 'missing') return path;
    throw new EntryError(
      parseRemote(file)
        ? `The state file ${file} is remote, and nothing is fetched. Download it first.`
        : `The state file ${file} does not exist.`,
    );
  }
  const isThere = (name: string, kind: string) => reader.stat(resolvePath(cwd, name)) === kind;
  const found = defaultFiles.filter((name) => isThere(name, 'file'));
  if (found.length === 0 && isVersion0 && isThere(formerFile, 'file')) found.push(formerFile);
  if (isThere(defaultFolder, 'folder')) found.push(defaultFolder);
  if (found.length > 1) {
    throw new EntryError(`Both ${found[0]} and ${found[1]} exist. Remove one, or choose with -f.`);
  }
  if (found[0] !== undefined) return resolvePath(cwd, found[0]);
  throw new EntryError(
    `No state file found: this folder has no ${defaultFiles.join(', ')} or ${defaultFolder}. Name one with -f.`,
  );
}

/** What helmfile loads from a folder: every YAML file and YAML template in it, in byte order. */
export function stateFilesIn(files: Files, folder: string): string[] {
  return (files.list(folder) ?? [])
    .filter((name) => /\.y.*ml(\.gotmpl)?$/.test(name))
    .sort(compareText)
    .map((name) => resolvePath(folder, name));
}

/** The `--state-values-*` flags, for an entry file whose relative paths start from `notes.folder`. */
export function commandLineScope(notes: LoadNotes, file: string): EnvironmentScope | undefined {
  const { reader } = notes;
  const { has, stateValuesFiles, stateValuesSet, stateValuesSetString } = reader.settings;
  if (stateValuesFiles.length + stateValuesSet.length + stateValuesSetString.length === 0) {
    return undefined;
  }
  const assigned = reader.step('assignments', [], (): ValueMap => {
    const older = has.patchesEveryList ? patchWithoutNulls : layerWithoutNulls;
    const flags = [
      commandLineValues([], stateValuesSetString),
      commandLineValues(stateValuesSet, []),
    ];
    return flags.reduce<ValueMap>((lower, upper) => {
      if (typeof upper === 'string') throw new EntryError(upper);
      if (upper.size === 0) return lower;
      return (has.layeredValues ? layer : older)(lower, reparseMap(upper));
    }, noValues);
  });

  // A flag is written in no file, so what goes wrong with it is placed at the entry file's start.
  const [node] = parseYaml('~', () => ({ file, start: 0, end: 0 })).documents;
  const paths = node ? stateValuesFiles.map((path) => new WrittenText(path, node)) : [];
  const entries = paths.map((path) => ({ kind: 'path', path }) as const);
  const scope = emptyScope(reader.settings);
  const values = loadValuesList(notes, entries, { role: 'state-values', scope });
  if (!has.layeredValues) return { ...scope, values: override(values, assigned) };
  if (has.valuesFlagPatches) return { ...scope, overrides: override(values, assigned) };
  return { ...scope, values, overrides: assigned };
}
