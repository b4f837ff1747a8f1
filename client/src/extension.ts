// Creates the window's session and registers every view and command, once `starter.ts` has seen
// that they are needed.
import { ExtensionMode, type ExtensionContext } from 'vscode';
import { registerChanges } from './commands/changes/register';
import { registerChartFetching } from './commands/charts/register';
import { registerUpgrade } from './commands/charts/upgrade';
import { registerEnvironmentPicker } from './commands/environment';
import { registerEnvironments } from './commands/environments/register';
import { registerExplaining, registerGraph } from './commands/explaining';
import { registerInspecting } from './commands/inspect/register';
import { registerRuns } from './commands/runs/register';
import { registerCheckSetup } from './commands/setup/check';
import { registerNewHelmfile } from './commands/setup/new-helmfile';
import { registerTreeCommands } from './commands/tree';
import { registerWalkthrough } from './commands/walkthrough';
import { createSession } from './session/create';
import type { Session } from './session/session';
import { prompts, type Prompts } from './ui/prompts';
import { registerCodeLens } from './views/editor/code-lens';
import { registerContextKeys } from './views/editor/context-keys';
import { registerInactiveBranches } from './views/editor/inactive-branches';
import { registerStatusBar } from './views/editor/status-bar';
import { registerTemplateLanguage } from './views/editor/template-language';
import { TreeFilters } from './views/tree/filters';
import { registerReleasesView } from './views/tree/view';

let active: Session | undefined;

/**
 * Activation must be quick, so this only registers things. Processes start, and large libraries
 * load, after it has returned.
 */
export function activate(context: ExtensionContext): { prompts: Prompts } | undefined {
  const session = (active = createSession(context));
  const filters = new TreeFilters(session);

  registerReleasesView(session, filters);
  registerCodeLens(session);
  registerContextKeys(session);
  registerStatusBar(session);
  registerInactiveBranches(session);
  registerTemplateLanguage(session);
  registerGraph(session);
  registerTreeCommands(session, filters);
  registerEnvironmentPicker(session);
  registerExplaining(session, filters);
  registerRuns(session);
  const viewer = registerInspecting(session);
  registerUpgrade(session, viewer);
  registerChanges(session, viewer);
  registerEnvironments(session, viewer);
  registerChartFetching(session);
  registerCheckSetup(session);
  registerNewHelmfile(session);
  registerWalkthrough(session);

  setTimeout(() => {
    void session.deployments.reload();
    void session.helmfile.update().then(() => session.helm.update());
  });
  // Only a test may answer a confirmation in the user's place.
  return context.extensionMode === ExtensionMode.Test ? { prompts } : undefined;
}

export async function deactivate(): Promise<void> {
  await active?.server.stop();
}
