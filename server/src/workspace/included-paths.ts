// Collects the paths that one entry loads. A file among them is not an entry of its own.
import { cached } from '../../../common/src/collections';
import { topLevelBlocks } from '../../../common/src/state-files';
import { expandGlob, isGlob, type Files, type FileText } from '../state';
import { folderOf, resolvePath } from '../text/paths';
import type { LoadRecord } from './load-record';

/** Adds the paths that are part of one load of an entry. */
export function addIncludedPaths(
  paths: Set<string>,
  { recorder: files, states }: LoadRecord,
): void {
  for (const file of files.texts) paths.add(file).add(files.realPath(file));
  for (const state of states) {
    if (state.isIncluded && folderOf(state.file).endsWith('/helmfile.d'))
      paths.add(folderOf(state.file));
    if (!state.incomplete) continue;
    // While an includer is half-typed, its children must not turn into entries that lack values.
    // So every path that its text mentions counts as included.
    const content = files.read(state.file);
    if ('text' in content) addMatches(paths, files, state.folder, pathsIn(content.text));
  }
}

/**
 * Adds the paths that the state files of a load name, whether or not it follows them. They may
 * stand under a condition that does not hold here, or be made from a variable that is not set.
 */
export function addMentionedPaths(paths: Set<string>, files: Files, { states }: LoadRecord): void {
  for (const state of states) {
    for (const file of state.sources) {
      const content = files.read(file);
      if ('problem' in content) continue;
      const mentioned = cached(mentions, content, () => mentionsIn(content.text));
      addMatches(paths, files, state.folder, mentioned);
    }
  }
}

const mentions = new WeakMap<FileText, readonly string[]>();

/** Where other state files are named, an action in a path may stand for any name. */
function mentionsIn(text: string): string[] {
  const blocks = topLevelBlocks(text);
  const includes = `${blocks.get('helmfiles') ?? ''}\n${blocks.get('bases') ?? ''}`;
  const globs = pathsIn(includes.replace(/\{\{[^{}]*\}\}/g, '*'));
  return [...globs, ...pathsIn(text).filter((path) => !isGlob(path) && !path.includes('}}'))];
}

/** The words outside comments that look like the paths and globs of other state files. */
function pathsIn(text: string): string[] {
  const words = text.replace(/(?:^|\s)#.*/g, '').split(/[\s"',]+/);
  return [...new Set(words)].filter(
    (word) => word.length < 1000 && /\.(?:ya?ml|gotmpl|d)\/?$/.test(word),
  );
}

function addMatches(paths: Set<string>, files: Files, folder: string, named: readonly string[]) {
  for (const path of named) {
    const matches = isGlob(path) ? expandGlob(files, folder, path) : [resolvePath(folder, path)];
    for (const match of Array.isArray(matches) ? matches : []) paths.add(match);
  }
}
