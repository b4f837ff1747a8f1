// A short search for one state file, which decides whether the extension starts. Most windows that
// it runs in have none, so it reads little, and leaves the full search to the server.
import { open, readdir } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import {
  headSize,
  isStateFile,
  mayBeState,
  mayHoldState,
} from '../../../../common/src/state-files';

/** It lists no more folders than this, and reads no more files. */
const budget = 500;

const entryName =
  /(?:^|[\\/])(?:helmfile\.yaml(?:\.gotmpl)?|helmfile\.d[\\/][^\\/]+\.(?:ya?ml|gotmpl))$/;
const skippedFolders = new Set(['node_modules', '.git']);

export function isStateText(path: string, text: string): boolean {
  return entryName.test(path) ? mayBeState(text) : isStateFile(basename(path), text);
}

export async function isStateOnDisk(path: string): Promise<boolean> {
  try {
    const file = await open(path);
    const reading = file.read(Buffer.allocUnsafe(headSize), 0, headSize, 0);
    const { buffer, bytesRead } = await reading.finally(() => file.close());
    return isStateText(path, new TextDecoder().decode(buffer.subarray(0, bytesRead)));
  } catch {
    return false;
  }
}

/** Whether a folder itself has something that is named after helmfile. */
export async function hasStateAtTop(folder: string): Promise<boolean> {
  const children = await childrenOf(folder);
  return children.some(({ name }) => /^helmfile(?:\.d|.*\.(?:ya?ml|gotmpl))$/.test(name));
}

/** It goes breadth first. Where it is `cut-short`, the folders further down were not listed. */
export async function searchNearTop(
  folders: readonly string[],
  isCancelled: () => boolean,
): Promise<'found' | 'none' | 'cut-short'> {
  const queue = folders.map((top) => ({ top, folder: '' }));
  const likely: string[] = [];
  const others: string[] = [];
  for (const [index, { top, folder }] of queue.entries()) {
    if (index === budget || isCancelled()) break;
    for (const child of await childrenOf(join(top, folder))) {
      const relative = join(folder, child.name);
      const path = join(top, relative);
      if (child.isDirectory()) {
        if (!skippedFolders.has(child.name)) queue.push({ top, folder: relative });
      } else if (entryName.test(path) && child.isSymbolicLink()) return 'found';
      else if (child.isFile() && mayHoldState(relative.replaceAll(sep, '/'))) {
        if (!entryName.test(path)) (/helmfile|gotmpl/i.test(relative) ? likely : others).push(path);
        else if (await isStateOnDisk(path)) return 'found';
      }
    }
  }
  // Each kind has a share of its own, so that many values templates cannot use up the whole.
  const first = likely.slice(0, budget / 2);
  for (const path of [...first, ...others, ...likely.slice(first.length)].slice(0, budget)) {
    if (isCancelled()) break;
    if (await isStateOnDisk(path)) return 'found';
  }
  return queue.length > budget ? 'cut-short' : 'none';
}

function childrenOf(folder: string) {
  return readdir(folder, { withFileTypes: true }).catch(() => []);
}
