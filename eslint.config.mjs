import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const ban = (regex, message) => ({ regex, message });

const client = ban('(^|/)client/src/', 'The server knows nothing of the client.');
const processes = ban(
  '^((node:)?(child_process|net|tls|https?|dns)|execa|@kubernetes/.*|vscode)$',
  'Reading runs nothing: the server starts no process and opens no connection.',
);
const disk = ban('^(node:)?fs(/promises)?$', 'Files come through an interface here.');
const lsp = ban('^vscode-languageserver(/node)?$', 'Only lsp/ speaks the protocol.');
const serverInternals = ban(
  '(^|/)server/src/(?!protocol$)',
  'protocol.ts is all that the client imports from the server.',
);
const editor = ban('^vscode(-languageclient.*)?$', 'This layer works without an editor.');
const templateInternals = ban('^(\\.\\./)+template/', "Other layers import the engine's index.");

const layer = (files, ...patterns) => ({
  files: [files].flat(),
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

/** Takes the rows of a table in docs/architecture.md, and keeps each from those below it. */
const stack = (root, common, limits) =>
  Object.entries(limits).map(([row, own], index) => {
    const later = Object.keys(limits).slice(index + 1);
    const arrow = ban(
      `^(\\.\\./)+(${later.join('|')})(/|$)`,
      'Imports point one way: docs/architecture.md.',
    );
    const files = row.split('|').map((folder) => `${root}/${folder}/**`);
    return layer(files, ...common, ...own, ...(later.length > 0 ? [arrow] : []));
  });

export default defineConfig(
  { ignores: ['dist', '.tools', '.vscode-test', 'test-output', 'test/**/fixtures'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['common/src/**/*.ts', 'server/src/**/*.ts', 'client/src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    // Synchronous code loads these on first use, which keeps start-up short.
    files: ['server/src/template/libraries.ts'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  layer('server/src/*.ts', ban('.', 'Every layer imports this file, so it imports nothing.')),
  stack('server/src', [client, processes, templateInternals], {
    template: [disk, lsp],
    state: [disk, lsp],
    workspace: [lsp],
    rules: [disk, lsp],
    service: [disk, lsp],
    features: [disk, lsp],
    lsp: [],
    cli: [lsp],
  }),
  layer('client/src/*.ts', serverInternals),
  stack('client/src', [serverInternals], {
    common: [editor],
    cluster: [editor],
    runs: [editor],
    recovery: [editor],
    changes: [editor],
    'session|views|commands': [],
  }),
);
