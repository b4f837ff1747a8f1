// Starts the language server: creates the service at `initialize`, and registers every handler.
import {
  createConnection,
  IPCMessageReader,
  IPCMessageWriter,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type InitializeResult,
} from 'vscode-languageserver/node';
import { version } from '../../../package.json';
import { createService } from '../service';
import { serveChanges } from './changes';
import { serveChartFetching } from './chart-fetching';
import { serveCodeActions } from './code-actions';
import { serveCompletion } from './completion';
import { clientStateOf, followConfiguration } from './configuration';
import { Converter, Uris } from './convert';
import { notifyChanged, serveCustomRequests } from './custom-messages';
import { toDiagnostic } from './diagnostics';
import { serveEnvironments } from './environments';
import { followDisk, followDocuments, followFolders, initialFolders } from './files';
import { serveHoverAndOutline } from './hover-and-outline';
import { serveNavigation } from './navigation';
import { logInternalError, type ServerContext } from './requests';

/** Speaks LSP over standard input and output, until the client leaves. */
export function serveOverStdio(): void {
  serve(createConnection(process.stdin, process.stdout));
}

/** Speaks LSP over the channel to the Node.js process that forked this one. */
export function serveOverIpc(): void {
  // The library ends the process with a stream, but not with this channel.
  process.once('disconnect', () => process.exit(1));
  serve(createConnection(new IPCMessageReader(process), new IPCMessageWriter(process)));
}

function serve(connection: Connection): void {
  // A broken pipe or a fault in background work must not take the diagnostics down with it.
  process.on('unhandledRejection', (error) => logInternalError(connection, error));
  connection.onInitialize((params) => initialize(connection, params));
  connection.listen();
}

function initialize(connection: Connection, params: InitializeParams): InitializeResult {
  const capabilities = params.capabilities ?? {};
  const knowsVersions = capabilities.textDocument?.publishDiagnostics?.versionSupport;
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
      const convert = new Converter(snapshot, uris);
      void connection.sendDiagnostics({
        uri: uris.fromFile(file),
        version: knowsVersions ? versions.get(file) : undefined,
        diagnostics: diagnostics.map((diagnostic) =>
          toDiagnostic(diagnostic, convert, capabilities),
        ),
      });
    },
    onChanged: (entries) => notifyChanged(server, entries),
    onError: (error) => logInternalError(connection, error),
  });
  const isOurExtension = client.settings !== undefined;
  const server: ServerContext = {
    connection,
    capabilities,
    isOurExtension,
    knowsOurMessages: isOurExtension,
    service,
    uris,
    versions,
  };

  const disk = followDisk(server);
  followDocuments(server);
  serveCustomRequests(server);
  serveEnvironments(server);
  serveChanges(server);
  serveChartFetching(server);
  connection.onInitialized(() => {
    followConfiguration(server, client);
    followFolders(server, folders);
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
      workspace: {
        workspaceFolders: { supported: true, changeNotifications: true },
        // A path in a state file can name a file of any kind, or a folder.
        fileOperations: {
          willRename: { filters: [{ scheme: 'file', pattern: { glob: '**/*' } }] },
        },
      },
      ...serveCodeActions(server),
      ...serveCompletion(server),
      ...serveNavigation(server),
      ...serveHoverAndOutline(server),
    },
  };
}
