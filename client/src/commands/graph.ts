import type { WebviewPanel } from 'vscode';
import type { OwnedSession } from '../session/create';
import { createGraphPanel } from '../views/graph/panel';
import { deploymentOf } from './targets';

export function registerGraph(session: OwnedSession): void {
  const panels = new Map<string, WebviewPanel>();
  session.command('showGraph', async (...args) => {
    const { entry } = await deploymentOf(session, args, 'Show Dependency Graph');
    const open = panels.get(entry);
    if (open) return open.reveal();
    const panel = createGraphPanel(session, entry);
    panels.set(entry, panel);
    panel.onDidDispose(() => panels.delete(entry));
  });
}
