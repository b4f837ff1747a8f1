import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { LSPErrorCodes } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { writeFiles } from '../../rig/files';
import { startClient, type Client } from './client';

const FILE = 'helmfile.yaml';
const good = 'releases:\n  - name: app\n    chart: ./chart\n    namespace: shop\n';
const typo = good.replace('namespace', 'namespce');
const none = (diagnostics) => diagnostics.length === 0;

let client: Client;
afterEach(async () => {
  expect(client.errors()).toEqual([]);
  expect(await client.stop()).toBe(0);
});

const workspace = (files) =>
  writeFiles({ 'chart/Chart.yaml': 'name: chart\nversion: 1.0.0', ...files });

async function start(files, options?) {
  const folder = workspace(files);
  client = await startClient(folder, options);
  return folder;
}

test('pushes diagnostics as one types, and clears them', async () => {
  await start({ [FILE]: good });
  const text = `# 😀\r\n${good.replaceAll('\n', '\r\n')}`;
  await client.open(FILE, text);
  const at = text.indexOf('ace: shop');
  await client.edit(FILE, at, at + 1, '');
  const [diagnostic] = await client.diagnostics(FILE);
  expect(diagnostic).toMatchObject({ code: 'unknown-key', severity: 1, source: 'helmfile' });
  expect(client.document(FILE).getText(diagnostic.range)).toBe('namespce');
  expect(diagnostic.codeDescription.href).toMatch(/^file:.*docs\/rules\.md#.*unknown-key$/);

  await client.close(FILE);
  await client.diagnostics(FILE, none);
  const asked = client.received.filter(({ method }) => /^(client|workspace)\//.test(method));
  expect(asked).toEqual([]);
});

test('sees changes on disk, though the client watches nothing', async () => {
  const folder = await start({ [FILE]: typo });
  await client.diagnostics(FILE);
  writeFiles({ [FILE]: `${good}  - { name: app, chart: ./chart, namespace: shop }\n` }, folder);
  const found = await client.diagnostics(FILE, ([first]) => first?.code === 'duplicate-release');
  expect(found[0].relatedInformation[0].location.uri).toBe(client.uri(FILE));
  rmSync(join(folder, FILE));
  await client.diagnostics(FILE, none);
});

test('has a client watch files if it can, and follows its folders', async () => {
  const second = workspace({ [FILE]: typo });
  const third = workspace({ [FILE]: typo });
  const folderOf = (path) => ({ uri: URI.file(path).toString(), name: 'folder' });
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  const first = workspace({});
  const workspaceFolders = [first, second].map(folderOf);
  client = await startClient(first, { initialize: { capabilities, workspaceFolders } });
  await client.until(() =>
    client.received.some(({ method }) => method === 'client/registerCapability'),
  );
  await client.diagnostics(join(second, FILE));

  writeFiles({ [FILE]: typo }, first);
  await client.notify('workspace/didChangeWatchedFiles', {
    changes: [{ uri: client.uri(FILE), type: 1 }],
  });
  await client.diagnostics(FILE);

  const event = { added: [folderOf(third)], removed: [folderOf(second)] };
  await client.notify('workspace/didChangeWorkspaceFolders', { event });
  await client.diagnostics(join(third, FILE));
  await client.diagnostics(join(second, FILE), none);
});

test("takes another editor's settings, asked for or pushed, and passes over malformed ones", async () => {
  let settings: unknown = { rules: { 'unknown-key': 'warning' } };
  await start(
    { [FILE]: typo },
    {
      initialize: { capabilities: { workspace: { configuration: true } } },
      configuration: ({ section }) => (section === 'helmfileWorkspace' ? settings : null),
    },
  );
  const severity = (wanted) => client.diagnostics(FILE, ([first]) => first?.severity === wanted);
  await severity(2);
  settings = { rules: { 'unknown-key': 'loud' }, files: { include: 7 }, entries: [], env: 'x' };
  await client.notify('workspace/didChangeConfiguration', { settings: null });
  await severity(1);
  const helmfileWorkspace = { rules: { 'unknown-key': 'hint' } };
  await client.notify('workspace/didChangeConfiguration', { settings: { helmfileWorkspace } });
  await severity(4);
});

test('serves a lone file under the URI that the client gave it, and no other scheme', async () => {
  const folder = await start({ 'a b/helmfile.yaml': good }, { initialize: { rootUri: null } });
  const uri = client.uri(join(folder, 'a b', FILE)).replace(/helmfile\.yaml$/, '%68elmfile.yaml');
  for (const each of [uri.replace('file:', 'git:'), uri]) {
    const textDocument = { uri: each, languageId: 'yaml', version: 7, text: typo };
    await client.notify('textDocument/didOpen', { textDocument });
  }
  const pushed = () => client.received.filter(({ params }) => params?.diagnostics?.length > 0);
  await client.until(() => pushed().length > 0);
  expect(pushed()[0].params).toMatchObject({ uri, version: 7 });
});

test('offers the fixes of a diagnostic, then to silence it, and each clears it', async () => {
  await start({ [FILE]: good });
  await client.open(FILE, typo);
  const [{ range }] = await client.diagnostics(FILE);
  const actions = await client.at('codeAction', FILE, 0, { range, context: { diagnostics: [] } });
  expect(actions[0]).toMatchObject({ kind: 'quickfix', isPreferred: true });
  const document = TextDocument.create('', '', 0, typo);
  const results = actions.map(({ edit }) =>
    TextDocument.applyEdits(document, edit.changes[client.uri(FILE)]),
  );
  expect([results[0], results.at(-1)]).toEqual([
    good,
    expect.stringContaining('ignore unknown-key'),
  ]);
  await client.replace(FILE, results.at(-1));
  await client.diagnostics(FILE, none);
});

test('a fix can create a file and rename one', async () => {
  await start({ [FILE]: `${good}    values: [absent.yaml]\n` });
  await client.open(FILE);
  const operationsFor = async (code) => {
    const found = await client.diagnostics(FILE, (all) => all.some((one) => one.code === code));
    const { range } = found.find((one) => one.code === code);
    const actions = await client.at('codeAction', FILE, 0, { range, context: { diagnostics: [] } });
    return actions.flatMap(({ edit }) => edit.documentChanges ?? []);
  };
  expect(await operationsFor('missing-file')).toContainEqual({
    kind: 'create',
    uri: client.uri('absent.yaml'),
  });
  await client.replace(FILE, good.replace('shop', '{{ .Environment.Name }}'));
  expect(await operationsFor('template-in-plain-yaml')).toContainEqual({
    kind: 'rename',
    oldUri: client.uri(FILE),
    newUri: client.uri(`${FILE}.gotmpl`),
  });
});

test('answers the custom requests, and says when a deployment may have changed', async () => {
  const folder = await start({ [FILE]: good });
  const [{ file: entry }] = await client.request('helmfile/entries');
  const { matched } = await client.request('helmfile/select', { entry, selectors: ['name=app'] });
  expect(matched).toHaveLength(1);
  await client.open(FILE);
  const seen = client.received.length;
  await client.replace(FILE, good.replace('app', 'web'));
  await client.until(() =>
    client.received.slice(seen).some(({ method }) => method === 'helmfile/changed'),
  );
  expect((await client.request('helmfile/deployment', { entry })).releases[0].name).toBe('web');
  await expect(
    client.request('helmfile/deployment', { entry: join(folder, 'no.yaml') }),
  ).rejects.toThrow('no.yaml');
});

test('drops a cancelled request, and survives one that makes a feature fail', async () => {
  await start({ [FILE]: good });
  await client.open(FILE);
  const textDocument = { uri: client.uri(FILE) };
  const position = { line: 0, character: 1 };
  let outdated;
  await client.together(async () => {
    outdated = client.request('textDocument/hover', { textDocument, position });
    // `initialize` had the id 0.
    await client.notify('$/cancelRequest', { id: 1 });
  });
  await expect(outdated).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });

  expect(await client.request('textDocument/hover', { textDocument })).toBeNull();
  expect(client.errors()).toEqual([expect.stringContaining('TypeError')]);
  client.received.length = 0;
  expect(await client.request('textDocument/hover', { textDocument, position })).not.toBeNull();
});
