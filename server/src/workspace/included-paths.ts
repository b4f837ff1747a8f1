// Collects the paths that one entry loads. A file among them is not an entry of its own.
import { expandGlob, isGlob, type Load } from '../state';
import { folderOf, resolvePath } from '../text/paths';
import type { EntryLoader } from './entry-loader';
import { mentionedPaths } from './recognize';

/** Adds the paths that are part of one load of an entry. */
export function addIncludedPaths(paths: Set<string>, entry: EntryLoader, load: Load): void {
  const { files } = load.options;
  for (const file of entry.filesReadIn(load.environment)) {
    paths.add(file).add(files.realPath(file));
  }
  for (const { state, parent } of load.visits) {
    if (parent && folderOf(state.file).endsWith('/helmfile.d')) paths.add(folderOf(state.file));
    if (!state.incomplete) continue;
    // While an includer is half-typed, its children must not turn into entries that lack values.
    // So every path that its text mentions counts as included.
    const content = files.read(state.file);
    for (const path of new Set('text' in content ? mentionedPaths(content.text) : [])) {
      const matches = isGlob(path)
        ? expandGlob(files, state.folder, path)
        : [resolvePath(state.folder, path)];
      for (const match of Array.isArray(matches) ? matches : []) paths.add(match);
    }
  }
}
