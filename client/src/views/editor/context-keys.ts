// Keeps the context keys that describe the workspace and the active editor up to date.
import { window } from 'vscode';
import { isSameFile } from '../../session/deployments';
import type { Session } from '../../session/session';
import { setContextKey } from '../../ui/context-keys';

export function registerContextKeys(session: Session): void {
  const { deployments, connection, helmfile } = session;
  const update = () => {
    const loads = deployments.entries.map(({ latest }) => latest);
    const active = window.activeTextEditor?.document.uri;
    setContextKey('hasEntries', loads.length > 0);
    setContextKey('loaded', deployments.loaded);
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
    // The button stays while an edit of the state has broken the load.
    setContextKey(
      'inReleaseValues',
      active?.scheme === 'file' &&
        deployments.entries.some(({ shown }) =>
          shown.releases.some(({ inputs }) =>
            inputs?.some((file) => isSameFile(file, active.fsPath)),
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
