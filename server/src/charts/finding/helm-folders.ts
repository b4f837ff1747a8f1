// Where Helm keeps its list of repositories and what it has fetched, as `helm env` would say.
import { createHash } from 'node:crypto';
import { homedir, tmpdir } from 'node:os';
import type { Variables } from '../../../../common/src/variables';
import { normalizePath, resolvePath } from '../../text/paths';

export interface HelmFolders {
  /** `repositories.yaml`. */
  readonly repositories: string;
  /** The indexes of repositories, and the archives that Helm 3 has fetched. */
  readonly repositoryCache: string;
  /** The archives that Helm 4 has fetched, by their digest. */
  readonly contentCache: string;
  /** The archives that we have had Helm fetch, and for which its own caches have no place. */
  readonly ownCache: string;
}

export function helmFoldersOf(variables: Variables, platform = process.platform): HelmFolders {
  const { HOME = homedir(), APPDATA = HOME, TEMP = tmpdir() } = variables;
  const systems: Partial<Record<typeof platform, [config: string, cache: string]>> = {
    win32: [APPDATA, TEMP],
    darwin: [`${HOME}/Library/Preferences`, `${HOME}/Library/Caches`],
  };
  const [configs, caches] = systems[platform] ?? [`${HOME}/.config`, `${HOME}/.cache`];
  const chosen = (name: string, folder: string, within: string) =>
    variables[name] ? normalizePath(variables[name]) : resolvePath(normalizePath(folder), within);
  const config = chosen('HELM_CONFIG_HOME', variables.XDG_CONFIG_HOME || configs, 'helm');
  const cache = chosen('HELM_CACHE_HOME', variables.XDG_CACHE_HOME || caches, 'helm');
  return {
    repositories: chosen('HELM_REPOSITORY_CONFIG', config, 'repositories.yaml'),
    repositoryCache: chosen('HELM_REPOSITORY_CACHE', cache, 'repository'),
    contentCache: chosen('HELM_CONTENT_CACHE', cache, 'content'),
    ownCache: resolvePath(cache, 'helmfile-ls'),
  };
}

/** In hexadecimal. Helm names files in its caches by it, and so do we. */
export function sha256(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex');
}
