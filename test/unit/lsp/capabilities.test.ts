// The server sends a client only what it has declared.
import { afterEach, expect, test } from 'vitest';
import { CompletionItemKind, InsertTextFormat } from 'vscode-languageserver/node';
import {
  bullets,
  code,
  codeBlock,
  escape,
  paragraphs,
  table,
} from '../../../server/src/features/display/markdown';
import { plainText } from '../../../server/src/lsp/markup';
import { writeFiles } from '../../rig/files';
import { richCapabilities, startClient, type Client } from './client';

const FILE = 'helmfile.yaml.gotmpl';
const text = `releases:
  - name: app
    chart: ./chart
    namespce: {{ upper "shop" }}
    values: [absent.yaml]
  - name: app
    chart: ./
    needs: [app]
    cascade: orphan
  - name: app
    chart: ./chart
`;
const at = (word: string) => text.indexOf(word) + word.length;
const everywhere = { start: { line: 0, character: 0 }, end: { line: 99, character: 0 } };

let client: Client | undefined;
afterEach(async () => {
  expect(client?.errors() ?? []).toEqual([]);
  await client?.stop();
  client = undefined;
});

async function start(capabilities: object) {
  const folder = writeFiles({ [FILE]: text, 'chart/Chart.yaml': 'name: chart\nversion: 1.0.0' });
  const started = (client = await startClient(folder, { initialize: { capabilities } }));
  await started.open(FILE);
  await started.diagnostics(FILE);
  return started;
}

const fixesOf = (asked: Client) =>
  asked.at('codeAction', FILE, 0, { range: everywhere, context: { diagnostics: [] } });

/** Which of the protocol's optional parts the server's answers use. */
async function partsUsed(asked: Client) {
  const places = ['  - n', 'chart: ./', 'cascade: ', '{{ up', text];
  const items = (
    await Promise.all(places.map((word) => asked.at('completion', FILE, at(word))))
  ).flat();
  const hover = await asked.at('hover', FILE, at('casc'));
  const { signatures } = await asked.at('signatureHelp', FILE, at('upper '));
  const symbols = await asked.at('documentSymbol', FILE, 0);
  const [definition] = await asked.at('definition', FILE, at('needs: [a'));
  const fixes = await fixesOf(asked);
  await asked.replace(FILE, `${text}\n`);
  await asked.replace(FILE, `\n${text}`);
  const diagnostics = await asked.diagnostics(FILE, (all) =>
    all.some(({ code, range }) => code === 'unknown-key' && range.start.line === 4),
  );
  const sent = (pattern: RegExp) => asked.received.some(({ method }) => pattern.test(method));
  return {
    snippets: items.some((item) => item.insertTextFormat === InsertTextFormat.Snippet),
    newerKinds: items.some(({ kind }) => kind > CompletionItemKind.Reference),
    completionMarkup: items.some(({ documentation }) => typeof documentation === 'object'),
    signatureMarkup: typeof signatures[0].documentation === 'object',
    hoverMarkdown: hover.contents.kind === 'markdown' || /\*\*|`/.test(hover.contents.value),
    nestedSymbols: symbols.some((symbol) => !('location' in symbol)),
    symbolLabel: asked.capabilities.documentSymbolProvider !== true,
    locationLinks: 'targetUri' in definition,
    prepareRename: asked.capabilities.renameProvider !== true,
    actionLiterals: fixes.some((fix) => 'edit' in fix),
    preferredFixes: fixes.some((fix) => 'isPreferred' in fix),
    documentChanges: fixes.some(({ edit }) => edit?.documentChanges),
    relatedInformation: diagnostics.some((one) => 'relatedInformation' in one),
    codeDescription: diagnostics.some((one) => 'codeDescription' in one),
    versions: asked.received.some(({ params }) => params?.diagnostics && 'version' in params),
    registration: sent(/^client\//),
    configuration: sent(/^workspace\/configuration/),
    refresh: sent(/refresh$/),
  };
}

test('a client that declares nothing gets no optional part, and no message of our own', async () => {
  const bare = await start({});
  const used = await partsUsed(bare);
  expect(Object.keys(used).filter((part) => used[part])).toEqual([]);
  expect(new Set(bare.received.map(({ method }) => method))).toEqual(
    new Set(['textDocument/publishDiagnostics']),
  );
  expect(await bare.at('documentSymbol', FILE, 0)).toContainEqual(
    expect.objectContaining({ name: 'app', containerName: 'releases' }),
  );
});

test('a client that declares everything gets every part', async () => {
  const { workspace, textDocument } = richCapabilities;
  const used = await partsUsed(
    await start({
      textDocument: { ...textDocument, definition: { linkSupport: true } },
      workspace: {
        ...workspace,
        configuration: true,
        inlayHint: { refreshSupport: true },
        didChangeWatchedFiles: { dynamicRegistration: true },
      },
    }),
  );
  expect(Object.keys(used).filter((part) => !used[part])).toEqual([]);
});

test('a client without code action literals applies a fix through a command', async () => {
  const textDocument = {
    foldingRange: { rangeLimit: 1 },
    hover: { contentFormat: ['plaintext', 'markdown'] },
  };
  const older = await start({ workspace: { applyEdit: true }, textDocument });
  const fixes = await fixesOf(older);
  expect(JSON.stringify(fixes)).not.toContain('documentChanges');
  const fix = fixes.find(({ title }) => title.includes('namespace'));
  expect(older.capabilities.executeCommandProvider.commands).toEqual([fix.command]);
  await older.request('workspace/executeCommand', fix);
  const { params } = older.received.find(({ method }) => method === 'workspace/applyEdit');
  expect(params.edit.changes[older.uri(FILE)]).toMatchObject([{ newText: 'namespace' }]);
  await expect(older.request('workspace/executeCommand', { command: fix.command })).rejects.toThrow(
    'takes an edit',
  );

  expect(await older.at('foldingRange', FILE, 0)).toHaveLength(1);
  expect((await older.at('hover', FILE, at('casc'))).contents.kind).toBe('plaintext');
});

test.each(['a_b **c** [d](e)', '`x` ``y``', 'a|b \\n', '```', '{{ $x }} <b> &amp;'])(
  "plain text keeps the user's %s",
  (own) => {
    const markdown = paragraphs(
      `**${escape(own)}** [${escape(own)}](file:///a) ${code(own)}`,
      codeBlock('yaml', [own, '| a | b |']),
      table(['Key', 'Value'], [[escape(own), code(own)]]),
      bullets([code(own)]),
    );
    expect(plainText(markdown)).toBe(
      paragraphs(
        `${own} ${own} ${own}`,
        `${own}\n| a | b |`,
        `Key | Value\n${own} | ${own}`,
        `- ${own}`,
      ),
    );
  },
);
