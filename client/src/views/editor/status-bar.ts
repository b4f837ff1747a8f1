// The status bar item, which shows the environment and the context of the entry file in view.
import { StatusBarAlignment, window } from 'vscode';
import { readsFile, type LoadedEntry } from '../../session/deployments';
import type { Session } from '../../session/session';
import { plainLabel } from '../../ui/plain-text';

export function registerStatusBar(session: Session): void {
  const { deployments, connection } = session;
  const item = window.createStatusBarItem('environment', StatusBarAlignment.Left, 10);
  item.name = 'Helmfile Environment';
  item.command = 'helmfileWorkspace.selectEnvironment';

  let file: string | undefined;
  const update = () => {
    const { entries } = deployments;
    const active = window.activeTextEditor?.document.uri.fsPath;
    const inView = entries.filter(({ shown }) => active !== undefined && readsFile(shown, active));
    const candidates = inView.length > 0 ? inView : entries;
    const entry = candidates.find(({ summary }) => summary.file === file) ?? candidates[0];
    if (!entry) return item.hide();
    file = entry.summary.file;

    const { environment } = entry.shown;
    const contexts = contextsOf(session, entry);
    const context = contexts.length > 1 ? `${contexts.length} contexts` : contexts[0];
    item.text = `$(layers) ${plainLabel([environment, context].filter(Boolean).join(' · '))}`;
    const said = [`environment ${environment}`, ...contexts.map((name) => `context ${name}`)];
    item.accessibilityInformation = { label: `Helmfile ${said.join(', ')}`, role: 'button' };
    item.tooltip = plainLabel(`${session.nameOf(file)}: ${said.join(', ')}`);
    item.show();
  };
  session.own(
    item,
    deployments.onDidChange(update),
    window.onDidChangeActiveTextEditor(update),
    connection.onDidChangeClusters((change) => change === 'kubeconfig' && update()),
  );
}

function contextsOf({ connection }: Session, { shown }: LoadedEntry): string[] {
  const current = connection.possible ? connection.clusters().kubeconfig().currentContext : '';
  const named = shown.releases
    .filter(({ enabled }) => enabled)
    .map((r) => r.kubeContext || current);
  return [...new Set(named.length > 0 ? named : [current])].filter(Boolean);
}
