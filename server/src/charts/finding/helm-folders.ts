// Where Helm keeps its list of repositories and what it has fetched, as `helm env` would say.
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
  };
}
