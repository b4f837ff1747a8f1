import { ExtensionMode, type ExtensionContext } from 'vscode';
import { registerEnvironmentPicker } from './commands/environment';
import { registerExplaining } from './commands/explaining';
import { registerGraph } from './commands/graph';
import { registerInspecting } from './commands/inspect/register';
import { prompts, type Prompts } from './commands/prompts';
import { registerRuns } from './commands/runs/register';
import { registerCheckSetup } from './commands/setup/check';
import { registerNewHelmfile } from './commands/setup/new-helmfile';
import { registerTreeCommands } from './commands/tree';
import { createSession, type OwnedSession } from './session/create';
import { registerCodeLens } from './views/code-lens';
import { registerContextKeys } from './views/context-keys';
import { registerInactiveBranches } from './views/inactive-branches';
import { registerStatusBar } from './views/status-bar';
import { TreeFilters } from './views/tree/filters';
import { registerReleasesView } from './views/tree/view';

let active: OwnedSession | undefined;

/** Only registers things. Processes start, and large libraries load, once it has returned. */
export function activate(context: ExtensionContext): { prompts: Prompts } | undefined {
  const session = (active = createSession(context));
  const filters = new TreeFilters(session);

  registerReleasesView(session, filters);
  registerCodeLens(session);
  registerContextKeys(session);
  registerStatusBar(session);
  registerInactiveBranches(session);
  registerGraph(session);
  registerTreeCommands(session, filters);
  registerEnvironmentPicker(session);
  registerExplaining(session, filters);
  registerRuns(session);
  registerInspecting(session);
  registerCheckSetup(session);
  registerNewHelmfile(session);

  setTimeout(() => {
    void session.deployments.reload();
    void session.helmfile.update();
  });
  // Only a test may answer a confirmation in the user's place.
  return context.extensionMode === ExtensionMode.Test ? { prompts } : undefined;
}

export async function deactivate(): Promise<void> {
  await active?.server.stop();
}
