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
const server = ban('(^|/)server/src/', 'What both sides need belongs in common/.');
const editor = ban('^vscode(-languageclient.*)?$', 'This layer works without an editor.');
const templateInternals = ban('^(\\.\\./)+template/', "Other layers import the engine's index.");
const outside = ban('^[^.]|(^|/)(client|server)/src/', 'common/ is pure, and imports only itself.');

const layer = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

/** Takes the rows of a table in docs/architecture.md, and keeps each from those below it. */
const stack = (root, common, limits) =>
  Object.entries(limits).map(([folder, own], index) => {
    const later = Object.keys(limits).slice(index + 1);
    const arrow = ban(
      `^(\\.\\./)+(${later.join('|')})(/|$)`,
      'Imports point one way: docs/architecture.md.',
    );
    return layer(`${root}/${folder}/**`, ...common, ...own, ...(later.length > 0 ? [arrow] : []));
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
  layer('common/src/**', outside),
  stack('server/src', [client, processes], {
    text: [disk, lsp],
    template: [disk, lsp],
    yaml: [disk, lsp, templateInternals],
    // The tolerant reader is built on the engine's lexer.
    syntax: [disk, lsp],
    state: [disk, lsp, templateInternals],
    charts: [disk, lsp, templateInternals],
    workspace: [lsp, templateInternals],
    rules: [disk, lsp, templateInternals],
    features: [disk, lsp, templateInternals],
    changes: [disk, lsp, templateInternals],
    service: [disk, lsp, templateInternals],
    lsp: [templateInternals],
    cli: [lsp, templateInternals],
  }),
  // `fetch` runs Helm and `changes` runs git, with the client's code. .dependency-cruiser.mjs keeps the rest from them.
  layer('server/src/cli/{fetch,changes}.ts', processes, lsp, templateInternals),
  layer('client/src/*.ts', server),
  stack('client/src', [server], {
    util: [editor],
    cluster: [editor],
    programs: [editor],
    plan: [editor],
    run: [editor],
    recovery: [editor],
    preview: [editor],
    changes: [editor],
    ui: [],
    session: [],
    views: [],
    commands: [],
  }),
);
