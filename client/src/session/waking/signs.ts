// The signs that a window has a use for the extension.
import { Disposable, workspace, type ExtensionContext, type TextDocument } from 'vscode';
import { mayHoldState } from '../../../../common/src/state-files';
import { textAt } from '../../util/untyped';
import { StoredState } from '../stored-state';
import { hasStateAtTop, isStateOnDisk, isStateText, searchNearTop } from './search';

/** The signs that take no search. */
export async function isPlainlyWanted({ workspaceState }: ExtensionContext): Promise<boolean> {
  if (new StoredState(workspaceState).slot('hadEntries').get()) return true;
  if (isConfigured() || workspace.textDocuments.some(isStateDocument)) return true;
  return (await Promise.all(folders().map(hasStateAtTop))).includes(true);
}

/** Searches the folders, and then follows what the user opens and sets. */
export function watchForSigns(onSign: () => void): Disposable {
  let isOver = false;
  const search = async () => {
    const outcome = await searchNearTop(folders(), () => isOver);
    const isFound = outcome === 'found' || (outcome === 'cut-short' && (await hasNamedEntry()));
    if (isFound && !isOver) onSign();
  };
  const look = (document: TextDocument) => isStateDocument(document) && onSign();
  void search();
  // One may have been opened since `isPlainlyWanted` looked.
  queueMicrotask(() => workspace.textDocuments.some(isStateDocument) && onSign());
  return Disposable.from(
    new Disposable(() => (isOver = true)),
    workspace.onDidOpenTextDocument(look),
    workspace.onDidSaveTextDocument(look),
    workspace.onDidChangeWorkspaceFolders(search),
    workspace.onDidChangeConfiguration(() => isConfigured() && onSign()),
  );
}

function folders(): string[] {
  return (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

function isStateDocument(document: TextDocument): boolean {
  const { languageId, uri } = document;
  if (languageId === 'helmfile') return true;
  const path = workspace.asRelativePath(uri, false);
  return uri.scheme === 'file' && mayHoldState(path) && isStateText(uri.path, document.getText());
}

/** Whether the workspace's own settings name entry files, or a task of ours may be run. */
function isConfigured(): boolean {
  const include = workspace
    .getConfiguration('helmfileWorkspace')
    .inspect<unknown[]>('files.include');
  const tasks = [undefined, ...(workspace.workspaceFolders ?? [])].flatMap(
    (folder) => workspace.getConfiguration('tasks', folder).get<unknown[]>('tasks') ?? [],
  );
  return (
    Boolean(include?.workspaceValue?.length) ||
    tasks.some((task) => textAt(task, 'type') === 'helmfile')
  );
}

/** The editor's own search is quick enough to look for a name in a workspace of any size. */
async function hasNamedEntry(): Promise<boolean> {
  const names = '{**/helmfile.yaml,**/helmfile.yaml.gotmpl,**/helmfile.d/*}';
  const found = await workspace.findFiles(names, '**/node_modules/**', 20);
  return (await Promise.all(found.map(({ fsPath }) => isStateOnDisk(fsPath)))).includes(true);
}
