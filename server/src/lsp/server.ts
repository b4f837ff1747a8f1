import {
  createConnection,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type InitializeResult,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { createService } from '../service';
import { serveCodeActions } from './code-actions';
import { tuneCollector } from './collector';
import { serveCompletion } from './completion';
import { clientStateOf, followConfiguration } from './configuration';
import { Converter, Uris } from './convert';
import { notifyChanged, serveCustomRequests } from './custom';
import { toDiagnostic } from './diagnostics';
import { followDisk, followDocuments, followFolders, initialFolders } from './files';
import { serveNavigation } from './navigation';
import { serveReading } from './reading';
import { logFault, type Session } from './session';

/** Speaks LSP over standard input and output, until the client leaves. */
export function serve(): void {
  tuneCollector();
  const connection = createConnection(process.stdin, process.stdout);
  // A broken pipe or a fault in background work must not take the diagnostics down with it.
  process.on('unhandledRejection', (error) => logFault(connection, error));
  connection.onInitialize((params) => initialize(connection, params));
  connection.listen();
}

function initialize(connection: Connection, params: InitializeParams): InitializeResult {
  const uris = new Uris();
  const versions = new Map<string, number>();
  const client = clientStateOf(params.initializationOptions);
  const folders = initialFolders(params, uris);
  const service = createService({
    // The search starts at `initialized`, since a server may send nothing before that.
    folders: [],
    client,
    variables: process.env,
    onDiagnostics(file, diagnostics, snapshot) {
      tuneCollector();
      const convert = new Converter(snapshot, uris);
      void connection.sendDiagnostics({
        uri: uris.fromFile(file),
        version: versions.get(file),
        diagnostics: diagnostics.map((diagnostic) => toDiagnostic(diagnostic, convert)),
      });
    },
    onChanged: (entries) => notifyChanged(session, entries),
    onError: (error) => logFault(connection, error),
  });
  const capabilities = params.capabilities ?? {};
  const isOurExtension = client.settings !== undefined;
  const session: Session = { connection, capabilities, isOurExtension, service, uris, versions };

  const disk = followDisk(session);
  followDocuments(session, disk.recheck);
  serveCustomRequests(session);
  connection.onInitialized(() => {
    followConfiguration(session, client);
    followFolders(session, folders);
    void disk.watch();
  });
  connection.onShutdown(() => {
    disk.stop();
    service.dispose();
  });
  return {
    serverInfo: { name: 'helmfile-ls', version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      ...serveCodeActions(session),
      ...serveCompletion(session),
      ...serveNavigation(session),
      ...serveReading(session),
    },
  };
}
