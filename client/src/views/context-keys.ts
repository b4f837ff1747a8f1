import { commands, window } from 'vscode';
import type { OwnedSession } from '../session/create';
import { hasUnknowns, isSameFile } from '../session/loads';

type ContextKey =
  | 'loaded'
  | 'hasEntries'
  | 'hasUnknowns'
  | 'connected'
  | 'helmfileMissing'
  | 'inStateFile'
  | 'filtered'
  | 'onlyAttention'
  | 'hasRuns'
  | 'running'
  | 'secrets';

type ContextValue = boolean | string | undefined;

const values = new Map<ContextKey, ContextValue>();

/** Sets `helmfileWorkspace.<key>`, for the `when` clauses of menus and welcome content. */
export function setContextKey(key: ContextKey, value: ContextValue): void {
  if (values.get(key) === value) return;
  values.set(key, value);
  void commands.executeCommand('setContext', `helmfileWorkspace.${key}`, value);
}

export function registerContextKeys(session: OwnedSession): void {
  const { deployments, connection, helmfile } = session;
  const update = () => {
    const loads = deployments.entries.map(({ latest }) => latest);
    const active = window.activeTextEditor?.document.uri;
    setContextKey('hasEntries', loads.length > 0);
    setContextKey('loaded', deployments.loaded);
    setContextKey('hasUnknowns', loads.some(hasUnknowns));
    setContextKey('connected', connection.connected);
    setContextKey('helmfileMissing', helmfile.missing);
    setContextKey(
      'inStateFile',
      active?.scheme === 'file' &&
        loads.some(({ entry, states }) =>
          [entry, ...states.map(({ file }) => file)].some((file) =>
            isSameFile(file, active.fsPath),
          ),
        ),
    );
  };
  session.own(
    deployments.onDidChange(update),
    connection.onDidChange(update),
    helmfile.onDidChange(update),
    window.onDidChangeActiveTextEditor(update),
  );
  update();
}
