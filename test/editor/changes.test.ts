import { afterAll, beforeAll, expect, test } from 'vitest';
import { startEditor, type Editor } from '../rig/editor';
import { git, repositoryOf } from '../rig/git';
import { chart, edit } from '../unit/changes/fixture';
import { uiOf } from './views/ui';

let editor: Editor;
const ui = uiOf(() => editor);
const rows = () => editor.page.locator('.quick-input-list .monaco-list-row');
const diffLine = (hasText) =>
  editor.page.locator('.multiDiffEditor .view-line', { hasText }).first();

const state = (more: string) =>
  [
    'environments:',
    '  dev: { values: [dev.yaml] }',
    '  prod: {}',
    '---',
    'releases:',
    '  - { name: web, namespace: shop, chart: ./chart, values: [shared.yaml] }',
    '  - { name: api, namespace: shop, chart: ./chart, values: [shared.yaml] }',
    more,
  ].join('\n');

beforeAll(async () => {
  const folder = repositoryOf({
    ...chart,
    'chart/templates/secret.yaml':
      'apiVersion: v1\nkind: Secret\nmetadata: { name: login }\nstringData: { pin: {{ .Values.password | quote }} }\n',
    'helmfile.yaml': state('  - { name: mail, namespace: shop, chart: ./chart }'),
    'shared.yaml': 'password: hunter2\nword: one',
    'dev.yaml': 'region: eu\n',
  });
  git(folder, 'switch', '--create', 'work');
  edit(folder, { 'helmfile.yaml': state(''), 'shared.yaml': 'password: hunter3\nword: one' });
  editor = await startEditor({
    folder,
    settings: { 'files.autoSave': 'off', 'editor.quickSuggestions': { other: 'off' } },
  });
});

afterAll(() => editor?.stop());

test('a values file says who reads it, and Show Changes Since compares its unsaved text', async () => {
  await editor.openFile('dev.yaml');
  await ui.lens('State values for web and api in dev').click();
  await ui.choose('api');
  await ui.line(/name:\sapi/).waitFor();

  await editor.openFile('shared.yaml');
  await ui.lens('Read by web and api in dev and prod').waitFor();
  await ui.line(/^word/).click();
  await editor.page.keyboard.press('ControlOrMeta+End');
  await editor.page.keyboard.type('-more');
  await editor.screenshot('changes-lens');

  await editor.palette('Helmfile: Show Changes Since');
  await ui.choose('from where this branch left it');
  await rows()
    .filter({ hasText: /shop\/mail.*removed in prod.*stays installed/ })
    .waitFor();
  expect(await rows().count()).toBe(7);
  await editor.screenshot('changes-list');
  await ui.choose(/shop\/web.*changed in dev/);
  await diffLine(/word:\sone-more/).waitFor();
  await diffLine(/pin:\s<hidden,\schanged>/).waitFor();
  expect(await editor.page.locator('.multiDiffEditor').innerText()).not.toContain('hunter');
  await editor.screenshot('changes-diff-dark');
  await editor.setTheme('light');
  await editor.screenshot('changes-diff-light');

  await editor.palette('Helmfile: Show Changes Since');
  await ui.choose('The last commit');
  await rows().filter({ hasText: 'All of them' }).waitFor();
  await editor.screenshot('changes-list-light');
  await ui.choose(/shop\/mail.*removed in dev/);
  await diffLine(/A\ssync\sleaves\sit\sinstalled/).waitFor();
});
