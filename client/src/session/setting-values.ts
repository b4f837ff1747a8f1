// Turns what the user wrote in settings into what programs are given.
import { delimiter, join, resolve } from 'node:path';

export interface Folders {
  workspace: string;
  home: string;
}

/** A bare name is left for the PATH. */
export function programPath(setting: string, folders: Folders): string {
  const path = expand(setting.trim(), folders);
  return /[\\/]/.test(path) ? resolve(folders.workspace, path) : path;
}

/** The variables that settings add to the editor's own. */
export function addedVariables(
  settings: { env: Record<string, unknown>; kubeconfig: string },
  folders: Folders,
): Record<string, string> {
  const variables = Object.entries(settings.env)
    .filter(([, value]) => ['string', 'number', 'boolean'].includes(typeof value))
    .map(([name, value]): [string, string] => [name, inWorkspace(String(value), folders)]);
  const kubeconfigs = absolutePaths(settings.kubeconfig, folders);
  if (kubeconfigs) variables.push(['KUBECONFIG', kubeconfigs]);
  return Object.fromEntries(variables);
}

/** On Windows, where names ignore case, `PATH` replaces an inherited `Path`. */
export function mergeVariables(
  inherited: Record<string, string | undefined>,
  added: Record<string, string>,
  platform: NodeJS.Platform,
): Record<string, string> {
  const merged = new Map<string, [string, string]>();
  for (const [name, value] of [...Object.entries(inherited), ...Object.entries(added)]) {
    const key = platform === 'win32' ? name.toUpperCase() : name;
    if (value !== undefined) merged.set(key, [name, value]);
  }
  return Object.fromEntries(merged.values());
}

/**
 * helmfile changes its working folder from one state file to the next. With a relative path, Helm
 * could read another kubeconfig than the one that the plan was made from.
 */
export function withAbsoluteKubeconfig(
  env: Record<string, string>,
  folders: Folders,
): Record<string, string> {
  return env.KUBECONFIG ? { ...env, KUBECONFIG: absolutePaths(env.KUBECONFIG, folders) } : env;
}

function absolutePaths(list: string, folders: Folders): string {
  return list
    .split(delimiter)
    .filter((path) => path.trim() !== '')
    .map((path) => resolve(folders.workspace, expand(path.trim(), folders)))
    .join(delimiter);
}

function expand(path: string, folders: Folders): string {
  return /^~([\\/]|$)/.test(path) ? join(folders.home, path.slice(1)) : inWorkspace(path, folders);
}

function inWorkspace(text: string, folders: Folders): string {
  return text.replaceAll('${workspaceFolder}', () => folders.workspace);
}
