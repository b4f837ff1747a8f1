import { load, type Files, type Load, type LoadOptions } from '../../../server/src/state';

export type Tree = Record<string, string>;

/** Files under `/w`, by relative path. */
export function memoryFiles(tree: Tree, root = '/w'): Files {
  const texts = new Map(Object.entries(tree).map(([path, text]) => [`${root}/${path}`, text]));
  const folders = new Map<string, Set<string>>();
  for (const path of texts.keys()) {
    for (let end = path.length; end > 0;) {
      const slash = path.lastIndexOf('/', end - 1);
      const folder = path.slice(0, Math.max(0, slash));
      folders.set(
        folder,
        (folders.get(folder) ?? new Set<string>()).add(path.slice(slash + 1, end)),
      );
      end = slash;
    }
  }
  const stat = (path: string) =>
    texts.has(path) ? 'file' : folders.has(path) ? 'folder' : 'missing';
  return {
    stat,
    read(path) {
      const kind = stat(path);
      return kind === 'file' ? { text: texts.get(path)! } : { problem: kind };
    },
    list: (path) => folders.get(path) && [...folders.get(path)!],
    realPath: (path) => path,
  };
}

export function loadTree(tree: Tree, options: Partial<LoadOptions> = {}): Load {
  return load({ files: memoryFiles(tree), cwd: '/w', variables: {}, ...options });
}

export const releasesOf = (loaded: Load) => loaded.visits.flatMap(({ state }) => state.releases);

/** The text that a span covers. */
export function textAt(tree: Tree, span: { file: string; start: number; end: number } | undefined) {
  return span && tree[span.file.slice('/w/'.length)]?.slice(span.start, span.end);
}
