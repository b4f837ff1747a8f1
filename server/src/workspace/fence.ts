import type { Files } from '../state';
import { isInside } from '../text/paths';

/** Restricted Mode's view: whatever lies outside `folders`, or is linked to there, is hidden. */
export function fence(files: Files, folders: readonly string[]): Files {
  const realFolders = folders.map((folder) => files.realPath(folder));
  const anyFolder = [...folders, ...realFolders];
  // The spelling is checked first, so that a path outside is never even looked up.
  const isVisible = (path: string) =>
    anyFolder.some((folder) => isInside(path, folder)) &&
    realFolders.some((folder) => isInside(files.realPath(path), folder));
  const hidden = { problem: 'hidden' } as const;
  return {
    read: (path) => (isVisible(path) ? files.read(path) : hidden),
    stat: (path) => (isVisible(path) ? files.stat(path) : 'hidden'),
    list: (path) => (isVisible(path) ? files.list(path) : undefined),
    realPath: (path) => (isVisible(path) ? files.realPath(path) : path),
  };
}
