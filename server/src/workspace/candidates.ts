// Lists the files that may be entries, from the search of the folders and from the open documents.
import { cached } from '../../../common/src/collections';
import { isStateFile, looksLikeState, mayBeState } from '../../../common/src/state-files';
import { defaultNames, stateFilesIn, type Files, type FileText } from '../state';
import { folderOf, isInside, nameOf, resolvePath } from '../text/paths';
import type { Discovery } from './discovery';

/** A file or folder that is an entry, unless another entry turns out to include it. */
export interface EntryCandidate {
  readonly file: string;
  readonly orphan: boolean;
  /** Set for an orphan that the search found by its content, and that stays when it is closed. */
  readonly isRecognized?: boolean;
  /** Set for an orphan that the user has open, or has named on the command line. */
  readonly isOpen?: boolean;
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
  const others = [...new Set([...discovery.recognized, ...open])].filter(
    (file) => !proposed.has(file),
  );
  const orphans = others.sort(byDepth).flatMap((file) => {
    const content = files.read(file);
    if ('problem' in content) return [];
    const [isRecognized, isOpen] = [discovery.recognized.has(file), open.includes(file)];
    // A state file stays one while it is half-typed, or its diagnostics would come and go.
    const test = isOpen ? (isRecognized ? isStillState : looksLikeState) : isStateFile;
    const verdict = cached(
      cached(verdicts, content, () => new Map()),
      test,
      () => test(nameOf(file), content.text),
    );
    return verdict ? { file, orphan: true, isRecognized, isOpen } : [];
  });
  return [...named.sort(byDepth).map((file) => ({ file, orphan: false })), ...orphans];
}

/** The candidates are listed after every keystroke, and only one text has changed by then. */
const verdicts = new WeakMap<FileText, Map<unknown, boolean>>();

function isStillState(_name: string, text: string): boolean {
  return mayBeState(text);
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
