// The New Helmfile command.
import { isAbsolute, join } from 'node:path';
import { commands, Uri, window, workspace } from 'vscode';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { plainMessage } from '../../ui/plain-text';
import { messageOf } from '../../util/untyped';
import { obstacleTo, writeFirstHelmfile } from './first-helmfile';

export function registerNewHelmfile(session: Session): void {
  session.command('newHelmfile', async () => {
    const folder = await freeFolder();
    if (folder === undefined) return;
    const file = await writeFirstHelmfile(folder).catch((error: unknown) => {
      throw new Refusal(messageOf(error));
    });
    await window.showTextDocument(Uri.file(file));
  });
}

/** The workspace folder, or where something is in the way there, one inside it that the user names. */
async function freeFolder(): Promise<string | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    throw new Refusal('Open a folder to put the helmfile in.', {
      'Open Folder': () => commands.executeCommand('vscode.openFolder'),
    });
  }
  const picked = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (!picked) return undefined;
  const root = picked.uri.fsPath;
  const obstacle = obstacleTo(root);
  if (obstacle === undefined) return root;

  const name = await window.showInputBox({
    title: 'New Helmfile',
    prompt: `In the workspace folder, ${obstacle}. Name a folder for the new helmfile.`,
    value: 'hello',
    validateInput: (typed) => {
      if (isAbsolute(typed) || typed.split(/[\\/]/).includes('..')) {
        return 'Give a folder inside the workspace.';
      }
      const conflict = obstacleTo(root, typed);
      return conflict && plainMessage(`${conflict}. Choose another name.`);
    },
  });
  return name === undefined ? undefined : join(root, name);
}
