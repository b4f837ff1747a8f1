import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { commands, Uri, window, workspace } from 'vscode';
import type { Session } from '../../session/session';
import { Refusal } from '../../views/notify';
import { plainMessage } from '../../views/text';
import { starterConflicts, starterFiles } from './starter';

export function registerNewHelmfile(session: Session): void {
  session.command('newHelmfile', async () => {
    const folder = await freeFolder();
    if (folder === undefined) return;
    for (const [path, text] of Object.entries(starterFiles)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), text, { flag: 'wx' });
    }
    await window.showTextDocument(Uri.file(join(folder, 'helmfile.yaml.gotmpl')));
  });
}

/** The workspace folder, or where that has a helmfile already, one inside it that the user names. */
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
  const taken = conflictIn(root);
  if (taken === undefined) return root;

  const name = await window.showInputBox({
    title: 'New Helmfile',
    prompt: `The workspace folder already has ${taken}. Name a folder for the new one.`,
    value: 'hello',
    validateInput: (typed) => {
      if (isAbsolute(typed) || typed.split(/[\\/]/).includes('..')) {
        return 'Give a folder inside the workspace.';
      }
      const conflict = conflictIn(join(root, typed));
      return conflict && plainMessage(`${join(typed, conflict)} exists already.`);
    },
  });
  return name === undefined ? undefined : join(root, name);
}

function conflictIn(folder: string): string | undefined {
  return starterConflicts.find((name) => existsSync(join(folder, name)));
}
