// Tells the files of a fetched or packed chart, which an editor must not offer to change.
import { folderOf, isInside } from '../../text/paths';
import type { Snapshot } from '../../workspace';

/** Whether a path leads into an archive, so that no editor could open it by itself. */
export function isArchived({ files, charts }: Snapshot, file: string): boolean {
  return files.stat(file) !== 'file' && charts.archivedFile(file) !== undefined;
}

/** Whether a file is part of a chart that helmfile has unpacked into its cache. */
export function isInCachedChart(snapshot: Snapshot, file: string, cache: string): boolean {
  // What the user has opened as a folder is theirs to edit, wherever it lies.
  if (snapshot.folders.some((top) => isInside(top, cache) && isInside(file, top))) return false;
  for (let at = folderOf(file); at !== cache && isInside(at, cache); at = folderOf(at))
    if (snapshot.files.stat(`${at}/Chart.yaml`) === 'file') return true;
  return false;
}
