// Lists the files that may be entries, from the search of the folders and from the open documents.
import { defaultNames, stateFilesIn, type Files } from '../state';
import { folderOf, isInside, nameOf, resolvePath } from '../text/paths';
import type { Discovery } from './discovery';
import { looksLikeState, mayBeState } from './recognize';

/** A file or folder that is an entry, unless another entry turns out to include it. */
export interface EntryCandidate {
  readonly file: string;
  readonly orphan: boolean;
}

/**
 * Lists the candidates so that includers are likely to come first: those proposed by their name,
 * from the top folder down, and then the orphans.
 */
export function findCandidates(
  files: Files,
  folders: readonly string[],
  discovery: Discovery,
  openFiles: readonly string[],
): EntryCandidate[] {
  const open = openFiles.filter((file) => isYamlLike(file) && !discovery.isExcluded(file));
  // The search may not have reached the folders above an open file yet, so they are looked at here.
  const nearby = open.flatMap((file) => [file, ...defaultsAbove(file, folders)]);
  const proposed = new Set([
    ...discovery.found,
    ...nearby.filter((path) => discovery.isProposed(path)),
  ]);
  const named = [...proposed].filter((path) => isEntry(path, files));
  const orphans = open.filter((file) => {
    const content = proposed.has(file) ? undefined : files.read(file);
    return content && 'text' in content && looksLikeState(file, content.text);
  });
  return [
    ...named.sort(byDepth).map((file) => ({ file, orphan: false })),
    ...orphans.sort(byDepth).map((file) => ({ file, orphan: true })),
  ];
}

export function isYamlLike(file: string): boolean {
  return /\.(?:ya?ml|gotmpl|tpl)$/.test(file);
}

function isEntry(path: string, files: Files): boolean {
  const kind = files.stat(path);
  if (kind === 'missing' || kind === 'hidden') return false;
  if (kind === 'folder')
    return nameOf(path) === 'helmfile.d' && stateFilesIn(files, path).length > 0;
  // A file that cannot be read counts as an entry, so that the user is told why it cannot.
  const content = files.read(path);
  return 'problem' in content || mayBeState(content.text);
}

function defaultsAbove(file: string, folders: readonly string[]): string[] {
  const paths: string[] = [];
  for (let folder = folderOf(file); ; folder = folderOf(folder)) {
    paths.push(...defaultNames.map((name) => resolvePath(folder, name)));
    const parent = folderOf(folder);
    const goesOn = nameOf(folder) === 'helmfile.d' || folders.some((top) => isInside(parent, top));
    if (parent === folder || !goesOn) return paths;
  }
}

function byDepth(a: string, b: string): number {
  return a.split('/').length - b.split('/').length || (a < b ? -1 : 1);
}
