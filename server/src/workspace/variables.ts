import { homedir } from 'node:os';
import type { Variables } from '../../../common/src/variables';
import { normalizePath, resolvePath } from '../text/paths';

/** Where helmfile keeps the remote files that it has fetched, by Go's rules for a cache folder. */
export function cacheFolderOf(variables: Variables, platform = process.platform): string {
  const { HELMFILE_CACHE_HOME, HOME = homedir(), LOCALAPPDATA, XDG_CACHE_HOME } = variables;
  if (HELMFILE_CACHE_HOME) return normalizePath(HELMFILE_CACHE_HOME);
  if (platform === 'win32') return resolvePath(LOCALAPPDATA ?? HOME, 'helmfile');
  if (platform === 'darwin') return resolvePath(HOME, 'Library/Caches/helmfile');
  return resolvePath(XDG_CACHE_HOME || resolvePath(HOME, '.cache'), 'helmfile');
}
