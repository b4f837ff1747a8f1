// Opens the files of a packed or fetched chart as read-only documents, with text from the server.
import {
  Disposable,
  EventEmitter,
  FileChangeType,
  FileSystemError,
  FileType,
  languages,
  workspace,
  type FileChangeEvent,
  type TextDocument,
  type Uri,
} from 'vscode';
import { chartScheme } from '../../../../common/src/protocol';
import type { Session } from '../../session/session';

/** A template is no YAML until it is rendered. Our own language is YAML with Go's actions in it. */
const template = /\/templates\/.*\.(ya?ml|txt)$|\.tpl$/;

export function registerChartFiles(session: Session): void {
  const changed = new EventEmitter<FileChangeEvent[]>();
  const refuse = (uri: Uri) => {
    throw FileSystemError.NoPermissions(uri);
  };
  async function readFile(uri: Uri): Promise<Uint8Array> {
    const file = uri.with({ scheme: 'file' }).fsPath;
    const text = await session.server.request('helmfile/chartFile', { file });
    if (text === null) throw FileSystemError.FileNotFound(uri);
    return Buffer.from(text);
  }

  /** An archive may have been packed anew. */
  function readAgain(): void {
    const uris = workspace.textDocuments.map(({ uri }) => uri).filter(isOurs);
    if (uris.length > 0) changed.fire(uris.map((uri) => ({ uri, type: FileChangeType.Changed })));
  }

  // A change of language reports the document as opened again, and the user's choice must last.
  const seen = new WeakSet<TextDocument>();
  function highlight(document: TextDocument): void {
    const { uri } = document;
    if (!isOurs(uri) || !template.test(uri.path) || seen.has(document)) return;
    seen.add(document);
    if (['yaml', 'plaintext'].includes(document.languageId))
      void languages.setTextDocumentLanguage(document, 'helmfile');
  }

  session.own(
    changed,
    workspace.registerFileSystemProvider(
      chartScheme,
      {
        onDidChangeFile: changed.event,
        readFile,
        async stat(uri) {
          const { length: size } = await readFile(uri);
          return { type: FileType.File, ctime: 0, mtime: Date.now(), size };
        },
        watch: () => Disposable.from(),
        readDirectory: () => [],
        createDirectory: refuse,
        writeFile: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isCaseSensitive: true, isReadonly: true },
    ),
    workspace.onDidOpenTextDocument(highlight),
    session.deployments.onDidChange(readAgain),
  );
  workspace.textDocuments.forEach(highlight);
}

function isOurs({ scheme }: Uri): boolean {
  return scheme === chartScheme;
}
