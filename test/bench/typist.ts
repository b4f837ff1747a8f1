import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createMessageConnection, type Diagnostic } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';

export interface Server {
  /** Node's arguments. */
  command: string[];
  folder: string;
  /** Sent as `workspace/didChangeConfiguration`, and given for each section that is asked for. */
  settings?: Record<string, unknown>;
}

/**
 * Opens a file in a language server, and types in it. Each keystroke adds or removes a letter in
 * the key `wait` after `marker`, and ends when the diagnostics show that. With `edit`, the key is
 * another, and each keystroke also puts a new number in place of the `000` after `edit.number`.
 */
export async function startTypist(
  { command, folder, settings }: Server,
  name: string,
  marker: string,
  edit: { key: string; number?: string } = { key: 'wait' },
) {
  const server = spawn(process.execPath, [...command, '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const events = new EventEmitter();
  const uri = URI.file(join(folder, name)).toString();
  connection.onNotification('textDocument/publishDiagnostics', (params: Published) => {
    if (params.uri === uri)
      events.emit(
        'diagnostics',
        params.diagnostics.filter(({ code }) => code !== 'chart-not-fetched'),
      );
  });
  connection.onRequest((method, params) =>
    method === 'workspace/configuration'
      ? (params as { items: { section: string }[] }).items.map(
          ({ section }) => settings?.[section] ?? {},
        )
      : null,
  );
  connection.listen();

  const text = readFileSync(join(folder, name), 'utf8');
  const document = TextDocument.create(uri, 'yaml', 1, text);
  const start = document.positionAt(
    text.indexOf(`${edit.key}:`, text.indexOf(marker)) + edit.key.length,
  );
  const digits = edit.number && text.indexOf('000', text.indexOf(edit.number));
  let version = 1;
  let typed = '';

  async function shown(): Promise<void> {
    const signal = AbortSignal.timeout(120_000);
    for (;;) {
      const [found] = (await once(events, 'diagnostics', { signal })) as [Diagnostic[]];
      const [first] = found;
      const isTypo =
        first?.range.start.line === start.line &&
        JSON.stringify(first.message).includes(edit.key + typed);
      if (typed === '' ? found.length === 0 : found.length === 1 && isTypo) return;
    }
  }

  const capabilities = { workspace: { configuration: settings !== undefined } };
  const rootUri = URI.file(folder).toString();
  await connection.sendRequest('initialize', { processId: process.pid, rootUri, capabilities });
  await connection.sendNotification('initialized', {});
  if (settings) await connection.sendNotification('workspace/didChangeConfiguration', { settings });
  const textDocument = { uri, languageId: 'yaml', version, text };
  await Promise.all([
    shown(),
    connection.sendNotification('textDocument/didOpen', { textDocument }),
  ]);

  return {
    pid: server.pid ?? 0,
    request: (method: string) => connection.sendRequest(method, null),
    /** A typo is never one that was typed before, so no cache has seen it. */
    async keystroke(): Promise<void> {
      const range = { start, end: { ...start, character: start.character + typed.length } };
      typed = typed === '' ? `x${version.toString(36)}` : '';
      const change = {
        textDocument: { uri, version: ++version },
        contentChanges: [{ range, text: typed }],
      };
      if (digits) {
        const place = { start: document.positionAt(digits), end: document.positionAt(digits + 3) };
        change.contentChanges.push({ range: place, text: String(version).padStart(3, '0') });
      }
      await Promise.all([shown(), connection.sendNotification('textDocument/didChange', change)]);
    },
    async stop(): Promise<void> {
      connection.dispose();
      server.kill();
      await once(server, 'exit');
    },
  };
}

export type Typist = Awaited<ReturnType<typeof startTypist>>;

interface Published {
  uri: string;
  diagnostics: Diagnostic[];
}
