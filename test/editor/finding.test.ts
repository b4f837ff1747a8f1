import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../rig/editor';
import { writeFiles } from '../rig/files';
import { isolatedEnv } from '../rig/helmfile';
import { waitFor } from '../rig/processes';
import { uiOf } from './views/ui';

let editor, page;
const { line, pane, release, input, choose } = uiOf(() => editor);
const status = (text) => page.locator('.statusbar-item', { hasText: text });
const focused = () => page.locator('.quick-input-list .monaco-list-row.focused');

const others = {
  'apps/web.yaml': 'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n',
  'wave/prod.yml': 'project: shop\nreleases:\n  - name: web\n    chart: acme/web\n',
  'chart/templates/_chart.tpl': '{{ define "a" }}{{ end }}\n',
};
const cluster = `environments:
  default:
    kubeContext: INVALID-ENVIRONMENT
{{- if ne .Environment.Name "default" }}
  local:
    values: [absent.yaml]
  production:
    values: [{size: 3}]
  staging:
    values: [{size: 1}]
{{- end }}
---
releases:
  - name: web
    chart: oci://registry.example.com/web
    values: [web.gotmpl]
`;

/** The editor makes this log when the extension creates its session, which also starts the server. */
const logs = (name) =>
  readdirSync(join(editor.dataFolder, 'logs'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(name))
    .map((path) => readFileSync(join(editor.dataFolder, 'logs', path), 'utf8'));

beforeAll(async () => {
  editor = await startEditor({ folder: writeFiles(others), env: await isolatedEnv() });
  page = editor.page;
});

afterAll(() => editor?.stop());

test("among other tools' YAML only the starter runs, until the view is shown", async () => {
  await waitFor('the starter', () => logs('exthost.log').join().includes('helmfile-workspace'), 90);
  await editor.openFile('wave/prod.yml');
  await status('YAML').waitFor();
  expect(logs('Helmfile.log')).toEqual([]);

  await editor.showView();
  await pane('Releases').getByText('This workspace has no helmfile.yaml').waitFor();
  expect(logs('Helmfile.log')).toHaveLength(1);
  await pane('Releases').getByRole('button', { name: 'New Helmfile' }).click();
  await release('hello').waitFor();
  await editor.screenshot('finding-woken');
});

test('a command wakes it too, and is carried out', async () => {
  await editor.openFolder(writeFiles(others));
  await editor.palette('Helmfile: New Helmfile');
  await page.locator('.tab', { hasText: 'helmfile.yaml.gotmpl' }).waitFor();
});

test('a state file of any name starts the extension, in an environment that loads', async () => {
  const files = {
    'clusters/shop.gotmpl': cluster,
    'clusters/web.gotmpl': 'size: {{ .Values.size }}\n',
    'clusters/_names.tpl': '{{ define "name" }}web{{ end }}\n',
  };
  await editor.openFolder(writeFiles({ ...others, ...files }));
  await status('staging').waitFor();
  await editor.showView();
  await release('web').waitFor();
});

test('a placeholder environment gets one notice, in place of its errors', async () => {
  await page.locator('[id="status.problems"]').click();
  const problem = (text) => page.locator('.markers-panel .monaco-list-row', { hasText: text });
  await problem('is taken for a placeholder').waitFor();
  await problem('absent.yaml').waitFor();
  await editor.screenshot('finding-placeholder');
  // If `default` were checked, web.gotmpl would lack its `size`.
  expect(await problem('size').count()).toBe(0);
});

test('the picker tells what does not load, and takes any name', async () => {
  await status('staging').click();
  await focused().getByText('staging').waitFor();
  await editor.screenshot('finding-picker');
  await choose('does not load');
  await status('local').click();
  await focused().getByText('staging').waitFor();

  await input().pressSequentially('prod');
  await page.locator('.quick-input-list').getByText('Use the name as typed').waitFor();
  await focused().getByText('production').waitFor();
  await editor.screenshot('finding-picker-typed');
  await input().fill('pr-17');
  await focused().getByText('Use the name as typed').waitFor();
  await page.keyboard.press('Enter');
  await status('pr-17').waitFor();
  await editor.screenshot('finding-typed-environment');
});

test("helmfile's templates get our language, and a chart's do not", async () => {
  const language = (name) => page.locator('[id="status.editor.mode"]', { hasText: name });
  await editor.openFile('chart/templates/_chart.tpl');
  await language('Plain Text').waitFor();
  for (const file of ['clusters/_names.tpl', 'clusters/web.gotmpl']) {
    await editor.openFile(file);
    await page.locator('.tab.active', { hasText: file.split('/')[1] }).waitFor();
    await language('Helmfile').waitFor();
  }
  await editor.screenshot('finding-highlighting');
  await editor.openFile('chart/templates/_chart.tpl');
  await language('Plain Text').waitFor();
});

test('Check Setup looks for sops where a release has secrets', async () => {
  await editor.openFolder(
    writeFiles({
      'helmfile.yaml': 'releases: [{name: web, chart: ./chart, secrets: [secrets.yaml]}]\n',
    }),
  );
  await editor.showView();
  await release('web').waitFor();
  await editor.palette('Helmfile: Check Setup');
  await line(/sops\swas\snot\sfound|✓\ssops/).waitFor();
  await editor.screenshot('finding-sops');
});
