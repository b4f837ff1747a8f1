// The New Helmfile command, and the starter files that it writes.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { commands, Uri, window, workspace } from 'vscode';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { plainMessage } from '../../ui/plain-text';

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

/** The files, by path, of a state that syncs with no network and no image. */
const starterFiles: Record<string, string> = {
  'helmfile.yaml.gotmpl': `environments:
  dev:
    values:
      - greeting: Hello from dev
  staging:
    values:
      - greeting: Hello from staging
---
releases:
  - name: hello
    namespace: hello-{{ .Environment.Name }}
    chart: ./charts/hello
    values:
      - greeting: {{ .Values.greeting | quote }}
`,
  'charts/hello/Chart.yaml': `apiVersion: v2
name: hello
version: 0.1.0
`,
  'charts/hello/values.yaml': `greeting: Hello
`,
  'charts/hello/templates/configmap.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  greeting: {{ .Values.greeting | quote }}
`,
};

/** What must not be there yet: helmfile refuses a folder with two of its default names. */
const starterConflicts = ['helmfile.yaml', 'helmfile.yaml.gotmpl', 'helmfile.d', 'charts/hello'];
