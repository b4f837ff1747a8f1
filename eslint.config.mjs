import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const ban = (regex, message) => ({ regex, message });
const folders = (...names) => `^(\\.\\./)+(${names.join('|')})(/|$)`;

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
const above = (...names) => ban(folders(...names), 'Imports point one way: docs/architecture.md.');

const layer = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});
const server = (folder, ...patterns) =>
  layer(`server/src/${folder}**`, client, processes, ...patterns);
const core = (folder, ...patterns) =>
  layer(`client/src/${folder}/**`, serverInternals, editor, ...patterns);

export default defineConfig(
  { ignores: ['dist', '.tools', '.vscode-test', 'test-output', 'test/**/fixtures'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['server/src/**/*.ts', 'client/src/**/*.ts'],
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
  server(''),
  server('template/', disk, lsp, above('state', 'workspace', 'rules', 'features', 'lsp', 'cli')),
  server('state/', disk, lsp, above('workspace', 'rules', 'features', 'lsp', 'cli')),
  server('workspace/', lsp, above('rules', 'features', 'lsp', 'cli')),
  server('rules/', disk, lsp, above('features', 'lsp', 'cli')),
  server('features/', disk, lsp, above('lsp', 'cli')),
  layer('client/src/**', serverInternals),
  core('cluster', above('runs', 'recovery', 'changes', 'views', 'commands')),
  core('runs', above('views', 'commands')),
  core('recovery', above('views', 'commands')),
  core('changes', above('views', 'commands')),
);
