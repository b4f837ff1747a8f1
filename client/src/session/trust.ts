import { commands, workspace } from 'vscode';
import { Refusal } from '../views/notify';

export function requireTrust(action: string): void {
  if (workspace.isTrusted) return;
  throw new Refusal(`${action} needs a trusted workspace, because a helmfile can run commands.`, {
    'Manage Workspace Trust': () => commands.executeCommand('workbench.trust.manage'),
  });
}
