// Every test of a file shares one server, and gives it a workspace folder of its own.
import { join, relative } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { tempFolder, writeFiles } from '../../rig/files';
import { startClient, type Client } from '../lsp/client';

/** The value of the variable `FROM_OS` in the server, which no answer may hold. */
export const FROM_OS = 'from-the-os';

/**
 * Gives a function that opens a workspace. `$0` marks the cursor, and its file is the open one;
 * without a cursor, that is the first file. A text alone is a `helmfile.yaml.gotmpl`.
 */
export function useWorkspaces(options: Parameters<typeof startClient>[1] = {}) {
  let client: Client;
  let leave = async () => {};
  beforeAll(async () => {
    client = await startClient(tempFolder(), { ...options, env: { FROM_OS, ...options.env } });
  });
  afterEach(async () => {
    await leave();
    expect(client.errors()).toEqual([]);
  });
  afterAll(() => client.stop());

  return async (input: string | Record<string, string | Buffer>, state = {}) => {
    await leave();
    const marked = typeof input === 'string' ? { 'helmfile.yaml.gotmpl': input } : input;
    const names = Object.keys(marked);
    const name =
      names.find((one) => typeof marked[one] === 'string' && marked[one].includes('$0')) ??
      names[0];
    const offset = marked[name].indexOf('$0');
    const unmarked = (content) =>
      typeof content === 'string' ? content.replace('$0', '') : content;
    const files = Object.fromEntries(names.map((key) => [key, unmarked(marked[key])]));
    const folder = writeFiles(files);
    const file = join(folder, name);
    const changeFolders = (event) =>
      client.notify('workspace/didChangeWorkspaceFolders', { event });
    const folders = [{ uri: client.uri(folder), name: 'test' }];
    const firstMessage = client.received.length;
    const setState = (next) => client.notify('helmfile/clientState', next);
    await setState(state);
    await changeFolders({ added: folders, removed: [] });
    const entries = await client.request('helmfile/entries');
    await client.open(file);
    leave = async () => {
      leave = async () => {};
      await client.close(file);
      await changeFolders({ added: [], removed: folders });
    };

    const nameOf = (uri) => relative(folder, URI.parse(uri).fsPath).replaceAll('\\', '/');
    const documentOf = (key = name) => TextDocument.create('', '', 0, files[key]);
    return {
      client,
      folder,
      file,
      entry: entries[0]?.file,
      text: files[name],
      select: (environment) =>
        setState({ ...state, environments: { [entries[0].file]: environment } }),
      ask: (method, more = {}) => client.at(method, file, Math.max(offset, 0), more),
      textAt: (range) => documentOf().getText(range),
      /** `file:line text` */
      describe: ({ uri, range }) =>
        `${nameOf(uri)}:${range.start.line + 1} ${documentOf(nameOf(uri)).getText(range)}`.trim(),
      nameOf,
      /** The files that some edits change, as they would read afterwards. */
      apply: ({ changes }) =>
        Object.fromEntries(
          Object.keys(changes).map((uri) => [
            nameOf(uri),
            TextDocument.applyEdits(documentOf(nameOf(uri)), changes[uri]),
          ]),
        ),
      messages: () =>
        client.received
          .slice(firstMessage)
          .filter(({ method }) => method === 'window/showMessage')
          .map(({ params }) => params.message),
    };
  };
}

/** Joins lines, so that a fixture's indentation is plain to see. */
export const lines = (...texts: string[]) => `${texts.join('\n')}\n`;

/** The start of a state with two environments, `dev` first, and their values files. */
export const environments = {
  head: lines(
    'environments:',
    '  dev:',
    '    values: [common.yaml, dev.yaml]',
    '  prod:',
    '    values: [common.yaml, prod.yaml]',
    '---',
  ),
  files: {
    'common.yaml': lines(
      'replicas: 1',
      'db:',
      '  host: db.local',
      '  password: hunter2',
      'workers:',
      '  - queue: orders',
      '  - queue: mail',
      'cache:',
      '  enabled: false',
    ),
    'dev.yaml': lines('domain: dev.example.com'),
    'prod.yaml': lines('domain: example.com', 'replicas: 3'),
  },
};

/** A workspace with those environments, whose state goes on with some lines. */
export const withEnvironments = (...body: string[]) => ({
  'helmfile.yaml.gotmpl': environments.head + lines(...body),
  ...environments.files,
});

/** The same, with one release whose inline values are some lines. */
export const withValues = (...body: string[]) =>
  withEnvironments(
    'releases:',
    '  - name: app',
    '    chart: r/c',
    '    values:',
    ...body.map((line) => `      ${line}`),
  );
