// Reads the user's settings and the workspace's trust.
import { homedir } from 'node:os';
import { commands, workspace, type Disposable } from 'vscode';
import type { ServerSettings } from '../../../common/src/protocol';
import { ignoredVariables, type Programs } from '../programs/command';
import { Refusal } from '../ui/notifications';
import { isMap } from '../util/untyped';
import {
  addedVariables,
  mergeVariables,
  programPath,
  withAbsoluteKubeconfig,
  type Folders,
} from './setting-values';

export const section = 'helmfileWorkspace';

export function programSettings(): Programs {
  const helm = programPath(text('helmPath'), folders());
  return {
    helmfile: programPath(text('helmfilePath'), folders()) || 'helmfile',
    helm: helm || undefined,
    env: withAbsoluteKubeconfig(
      mergeVariables(process.env, variables(), process.platform),
      folders(),
    ),
  };
}

export function serverSettings(): ServerSettings {
  const settings = workspace.getConfiguration(section);
  // The server must load what a run loads, and a run does not get these.
  const ignored = ignoredVariables(programSettings()).map((name) => [name, ''] as const);
  return {
    files: { include: settings.get('files.include'), exclude: settings.get('files.exclude') },
    environments: { unchecked: settings.get('environments.unchecked') },
    entries: settings.get('entries'),
    env: { ...variables(), ...Object.fromEntries(ignored) },
    rules: settings.get('rules'),
    inlayHints: isOn('inlayHints'),
    dimInactiveBranches: isOn('dimInactiveBranches'),
  };
}

type Switch = 'cluster.autoConnect' | 'codeLens' | 'inlayHints' | 'dimInactiveBranches';

export function setting(name: string): unknown {
  return workspace.getConfiguration(section).get(name);
}

export function isOn(name: Switch): boolean {
  return setting(name) === true;
}

export function onDidChangeSettings(listener: () => void): Disposable {
  return workspace.onDidChangeConfiguration((event) => {
    if (event.affectsConfiguration(section)) listener();
  });
}

/** What relative paths in settings start from. */
export function folders(): Folders {
  const home = homedir();
  return { home, workspace: workspace.workspaceFolders?.[0]?.uri.fsPath ?? home };
}

function variables(): Record<string, string> {
  const env = setting('env');
  return addedVariables({ env: isMap(env) ? env : {}, kubeconfig: text('kubeconfig') }, folders());
}

function text(name: string): string {
  const value = setting(name);
  return typeof value === 'string' ? value : '';
}

export function requireTrust(action: string): void {
  if (workspace.isTrusted) return;
  throw new Refusal(`${action} needs a trusted workspace, because a helmfile can run commands.`, {
    'Manage Workspace Trust': () => commands.executeCommand('workbench.trust.manage'),
  });
}
