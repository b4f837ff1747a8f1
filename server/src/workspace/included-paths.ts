// Collects the paths that one entry loads. A file among them is not an entry of its own.
import { expandGlob, isGlob, type Load } from '../state';
import { folderOf, resolvePath } from '../text/paths';
import type { EntryLoader } from './entry-loader';
import { mentionedPaths } from './recognize';

/** Tells whether a path is part of what an entry loads, so that it is no entry of its own. */
export class IncludedPaths {
  private readonly paths = new Set<string>();

  constructor(private readonly entry: EntryLoader) {}

  has(path: string, realPath: string): boolean {
    return this.paths.has(path) || this.paths.has(realPath);
  }

  add(load: Load): void {
    const { files } = load.options;
    for (const file of this.entry.textsIn(load.environment)) {
      this.paths.add(file).add(files.realPath(file));
    }
    for (const { state, parent } of load.visits) {
      if (parent && folderOf(state.file).endsWith('/helmfile.d'))
        this.paths.add(folderOf(state.file));
      if (!state.incomplete) continue;
      // While an includer is half-typed, its children must not turn into entries that lack values.
      // So every path that its text mentions counts as included.
      const content = files.read(state.file);
      for (const path of new Set('text' in content ? mentionedPaths(content.text) : [])) {
        const matches = isGlob(path)
          ? expandGlob(files, state.folder, path)
          : [resolvePath(state.folder, path)];
        for (const match of Array.isArray(matches) ? matches : []) this.paths.add(match);
      }
    }
  }
}
