import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { serve, state } from './harness';

const workflow = 'on: push\njobs:\n  deploy:\n    steps: []\n';
const needsValue = state('"{{ .Values.name }}"');

test('finds default names anywhere, and other names by their content', async () => {
  const { entries } = serve({
    'helmfile.yaml': state('a'),
    'deep/er/helmfile.yaml.gotmpl': state('b'),
    'many/helmfile.d/1.yaml': state('c'),
    'many/helmfile.d/helmfile.yaml': state('d'),
    'typo/helmfile.yaml': 'relases: []\n',
    'empty/helmfile.d/README.md': '',
    'other/helmfile-prod.yaml': state('e'),
    'node_modules/x/helmfile.yaml': state('f'),
    '.git/helmfile.yaml': state('g'),
    '.github/workflows/helmfile.yaml': workflow,
  });
  expect(await entries()).toEqual([
    'deep/er/helmfile.yaml.gotmpl',
    'helmfile.yaml',
    'many/helmfile.d',
    'other/helmfile-prod.yaml',
    'typo/helmfile.yaml',
  ]);
});

test('settings add and exclude entries, and may change later', async () => {
  const files = { include: ['stacks/*.yaml'], exclude: ['old'] };
  const { service, entries } = serve(
    {
      'stacks/a.yaml': 'releases: []\n',
      'old/y.yaml': state('a'),
      'old/x/helmfile.yaml': state('b'),
    },
    { client: { settings: { files } } },
  );
  expect(await entries()).toEqual(['stacks/a.yaml']);
  service.setClientState({});
  expect(await entries()).toEqual(['old/x/helmfile.yaml', 'old/y.yaml']);
});

test.each([
  ['.github/workflows/helmfile-ci.yml', workflow],
  ['kustomization.yaml', 'bases:\n  - ../base\n'],
  ['changelog.yaml', 'releases:\n  - version: 1\n'],
  ['values.yaml', 'environments:\n  - a\nrepositories: {}\n'],
])('opening %s makes no entry', async (name, text) => {
  const { type, entries, history } = serve({ [name]: text });
  type(name, text);
  expect(await entries()).toEqual([]);
  expect(history).toEqual([]);
});

test.each([
  ['below', 'helmfile.yaml', 'app/helmfile.yaml.gotmpl', 'app/helmfile.yaml.gotmpl'],
  ['above', 'prod/helmfile.yaml', 'helmfile.yaml.gotmpl', '../helmfile.yaml.gotmpl'],
  ['in a folder', 'helmfile.yaml', 'app/helmfile.d/a.yaml.gotmpl', 'app/helmfile.d'],
])('a file included from %s is checked as part of its includer', async (_, parent, child, path) => {
  const { entries, codes } = serve({
    [parent]: `helmfiles:\n  - path: ${path}\n    values: [{name: a}]\n`,
    [child]: needsValue,
  });
  expect(await entries()).toEqual([parent]);
  expect(await codes()).toEqual([]);
});

test('an included file stays included while its includer is half-typed', async () => {
  const parent = 'helmfiles:\n  - path: apps/*/helmfile.yaml.gotmpl\n    values: [{name: a}]\n';
  const { type, entries, codes } = serve({
    'helmfile.yaml.gotmpl': parent,
    'apps/a/helmfile.yaml.gotmpl': needsValue,
  });
  type('helmfile.yaml.gotmpl', `{{ if \n${parent}`);
  expect(await entries()).toEqual(['helmfile.yaml.gotmpl']);
  expect(await codes()).toEqual(['helmfile.yaml.gotmpl template-syntax']);
});

test('the folder of a half-typed includer is not read as a glob', async () => {
  const { entries } = serve({
    '{a,b} (old)/helmfile.yaml.gotmpl': '{{ if \nhelmfiles:\n  - apps/*/helmfile.yaml.gotmpl\n',
    '{a,b} (old)/apps/a/helmfile.yaml.gotmpl': needsValue,
  });
  expect(await entries()).toEqual(['{a,b} (old)/helmfile.yaml.gotmpl']);
});

test('a file that is not saved yet is an entry while it is open, and may lack values', async () => {
  const { service, path, type, entries, diagnostics } = serve({ 'app.yaml.gotmpl': '' });
  expect(await entries()).toEqual([]);
  type('app.yaml.gotmpl', needsValue);
  expect(await entries()).toEqual(['app.yaml.gotmpl']);
  expect(await diagnostics()).toMatchObject([{ code: 'template-error', severity: 'warning' }]);
  service.close(path('app.yaml.gotmpl'));
  expect(await entries()).toEqual([]);
  expect(await diagnostics()).toEqual([]);
});

test('entries come and go with the disk, also when a whole folder is moved', async () => {
  const { service, path, save, entries, changes } = serve({});
  expect(await entries()).toEqual([]);
  save('a/b/helmfile.yaml', state('a'));
  expect(await entries()).toEqual(['a/b/helmfile.yaml']);
  renameSync(path('a'), path('c'));
  service.filesChanged([path('a'), path('c')]);
  expect(await entries()).toEqual(['c/b/helmfile.yaml']);
  expect(new Set(changes)).toEqual(new Set(['a/b/helmfile.yaml', 'c/b/helmfile.yaml']));
});

test('without a watcher, changes are found by looking again', async () => {
  const { service, folder, entries, codes } = serve({ 'helmfile.yaml': state('a') });
  expect(await codes()).toEqual([]);
  writeFiles(
    { 'helmfile.yaml': state('a', '    wiat: true\n'), 'b/helmfile.yaml': state('b') },
    folder,
  );
  service.rediscover();
  expect(await entries()).toEqual(['b/helmfile.yaml', 'helmfile.yaml']);
  expect(await codes()).toEqual(['helmfile.yaml unknown-key']);
});

test.runIf(process.platform !== 'win32')('a loop of linked folders ends no search', async () => {
  const folder = writeFiles({ 'a/helmfile.yaml': state('a') });
  symlinkSync('..', join(folder, 'a/up'));
  expect(await serve(folder).entries()).toEqual(['a/helmfile.yaml']);
});
