// Tells the service of the client's folders, its unsaved text, and changes on disk.
import {
  DidChangeWatchedFilesNotification,
  DidChangeWorkspaceFoldersNotification,
  TextDocuments,
  type InitializeParams,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { normalizePath } from '../text/paths';
import type { Uris } from './convert';
import { logInternalError, type ServerContext } from './requests';

const recheckMilliseconds = 1000;
/** A search of the folders costs far more than a look at the files already read. */
const rechecksPerSearch = 10;

export function initialFolders(params: InitializeParams, uris: Uris): string[] {
  const { workspaceFolders, rootUri, rootPath } = params;
  if (workspaceFolders?.length) return uris.toFiles(workspaceFolders);
  const root = rootUri ? uris.toFile(rootUri) : rootPath && normalizePath(rootPath);
  return root ? [root] : [];
}

export function followFolders(
  { connection, service, uris }: ServerContext,
  initial: string[],
): void {
  const folders = new Set(initial);
  service.setFolders(initial);
  connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
    for (const folder of uris.toFiles(event.removed)) folders.delete(folder);
    for (const folder of uris.toFiles(event.added)) folders.add(folder);
    service.setFolders([...folders]);
  });
}

export function followDocuments({ connection, service, uris, versions }: ServerContext): void {
  const documents = new TextDocuments(TextDocument);
  documents.onDidChangeContent(({ document }) => {
    const file = uris.toFile(document.uri);
    if (file === undefined) return;
    uris.remember(file, document.uri);
    versions.set(file, document.version);
    service.setText(file, document.getText());
  });
  documents.onDidClose(({ document }) => {
    const file = uris.toFile(document.uri);
    if (file === undefined) return;
    versions.delete(file);
    service.close(file);
  });
  // A client that watches needs this too, because it does not see files outside its folders.
  documents.onDidOpen(service.recheckDisk);
  documents.onDidSave(service.recheckDisk);
  documents.listen(connection);
}

/** Has the client watch the disk, and polls it where the client cannot. */
export function followDisk({ connection, capabilities, service, uris }: ServerContext) {
  let timer: NodeJS.Timeout | undefined;
  connection.onDidChangeWatchedFiles(({ changes }) => service.filesChanged(uris.toFiles(changes)));

  async function clientWatches(): Promise<boolean> {
    if (!capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return false;
    // Everything is watched, because a template can read a file of any name.
    const watchers = [{ globPattern: '**/*' }];
    return connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).then(
      () => true,
      () => false,
    );
  }

  async function watch(): Promise<void> {
    if (await clientWatches()) return;
    let turn = 0;
    timer = setInterval(() => {
      try {
        if (++turn % rechecksPerSearch === 0) service.rediscover();
        else service.recheckDisk();
      } catch (error) {
        logInternalError(connection, error);
      }
    }, recheckMilliseconds).unref();
  }

  return { watch, stop: () => clearInterval(timer) };
}
