// A small editor for tests: it drives the built program over real stdio.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { createMessageConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { builtServer } from '../../rig/build';

export type Client = Awaited<ReturnType<typeof startClient>>;

const documentationFormat = ['markdown', 'plaintext'];

/** Those of an editor that can show and apply everything, but that watches no files and has no settings. */
export const richCapabilities = {
  workspace: { workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename'] } },
  textDocument: {
    publishDiagnostics: {
      relatedInformation: true,
      codeDescriptionSupport: true,
      versionSupport: true,
    },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } },
      isPreferredSupport: true,
    },
    completion: {
      completionItem: { snippetSupport: true, documentationFormat },
      completionItemKind: { valueSet: [] },
    },
    signatureHelp: { signatureInformation: { documentationFormat } },
    hover: { contentFormat: documentationFormat },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, labelSupport: true },
    rename: { prepareSupport: true },
  },
};

/**
 * Starts a server on a folder. By default it sends `richCapabilities` and no configuration.
 * `initialize` overrides parameters of that request; `configuration` answers the server's questions.
 * File names in every method are absolute or relative to the folder.
 */
export async function startClient(
  folder: string,
  { initialize = {}, configuration = () => null, env = {}, nodeArguments = [] }: Options = {},
) {
  const server = spawn(process.execPath, [...nodeArguments, await builtServer(), '--stdio'], {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  const input = new PassThrough();
  input.pipe(server.stdin).on('error', () => input.destroy());
  const connection = createMessageConnection(server.stdout, input);
  const documents = new Map<string, TextDocument>();
  const published = new Map();
  const received = [];
  const waiting = new Set<() => void>();

  const record = (method, params) => {
    received.push({ method, params });
    if (method === 'textDocument/publishDiagnostics') published.set(params.uri, params);
    for (const check of waiting) check();
  };
  connection.onNotification(record);
  connection.onRequest((method, params) => {
    record(method, params);
    return method === 'workspace/configuration' ? params.items.map(configuration) : null;
  });
  connection.onClose(() => connection.dispose());
  connection.listen();

  const uri = (name: string) => URI.file(resolve(folder, name)).toString();
  const request = (method: string, params = {}) => connection.sendRequest(method, params);
  const notify = (method: string, params = {}) => connection.sendNotification(method, params);

  /** Resolves with the first truthy result of `find`, which runs after each message. */
  const until = <T>(find: () => T) =>
    new Promise<T>((done, fail) => {
      const timer = setTimeout(() => {
        waiting.delete(check);
        fail(new Error(`Still waiting after ${JSON.stringify(received.slice(-5))}`));
      }, 45_000);
      const check = () => {
        const found = find();
        if (!found) return;
        clearTimeout(timer);
        waiting.delete(check);
        done(found);
      };
      waiting.add(check);
      check();
    });

  const change = (name: string, contentChanges) => {
    const document = documents.get(uri(name));
    const version = document.version + 1;
    TextDocument.update(document, contentChanges, version);
    const textDocument = { uri: document.uri, version };
    return notify('textDocument/didChange', { textDocument, contentChanges });
  };

  const { capabilities } = await request('initialize', {
    processId: process.pid,
    rootUri: uri('.'),
    capabilities: richCapabilities,
    ...initialize,
  });
  await notify('initialized');

  return {
    pid: server.pid,
    capabilities,
    /** Every request and notification that the server has sent, as `{method, params}`. */
    received,
    uri,
    request,
    notify,
    until,
    /** Holds back what `send` sends, and delivers it in one piece, as a busy server would find it. */
    async together(send: () => Promise<unknown>) {
      server.stdin.cork();
      await send();
      await new Promise(setImmediate);
      server.stdin.uncork();
    },
    document: (name: string) => documents.get(uri(name)),
    open(name: string, text = readFileSync(resolve(folder, name), 'utf8')) {
      const textDocument = { uri: uri(name), languageId: 'yaml', version: 1, text };
      documents.set(uri(name), TextDocument.create(uri(name), 'yaml', 1, text));
      return notify('textDocument/didOpen', { textDocument });
    },
    /** Replaces the text between two offsets, as an incremental change. */
    edit(name: string, start: number, end: number, text: string) {
      const document = documents.get(uri(name));
      const range = { start: document.positionAt(start), end: document.positionAt(end) };
      return change(name, [{ range, text }]);
    },
    replace: (name: string, text: string) => change(name, [{ text }]),
    close(name: string) {
      documents.delete(uri(name));
      return notify('textDocument/didClose', { textDocument: { uri: uri(name) } });
    },
    /** Sends a `textDocument/…` request for an offset of an open file. */
    at: (method: string, name: string, offset: number, more = {}) =>
      request(`textDocument/${method}`, {
        textDocument: { uri: uri(name) },
        position: documents.get(uri(name)).positionAt(offset),
        ...more,
      }),
    /** Waits until the last diagnostics pushed for a file pass a test, and gives them. */
    diagnostics: (name: string, test = (diagnostics) => diagnostics.length > 0) =>
      until(() => {
        const diagnostics = published.get(uri(name))?.diagnostics;
        return diagnostics && test(diagnostics) && diagnostics;
      }),
    /** Faults that the server caught and logged. */
    errors: () =>
      received
        .filter(({ method, params }) => method === 'window/logMessage' && params.type === 1)
        .map(({ params }) => params.message),
    /** Shuts down as the protocol asks, and gives the exit code. */
    async stop() {
      if (server.exitCode === null && server.signalCode === null) {
        await connection.sendRequest('shutdown');
        await connection.sendNotification('exit');
      }
      return (await exited)[0];
    },
  };
}

interface Options {
  initialize?: object;
  configuration?: (item: { section?: string }) => unknown;
  env?: Record<string, string>;
  nodeArguments?: string[];
}
