// Compare Environments, and the verbs beside Sync, in the editor. The tests build on each other.
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createStage, type Stage } from '../cluster/runs/stage';
import { serveChartRepository } from '../rig/chart-repository';
import { startCluster, type Cluster } from '../rig/cluster';
import { startEditor, type Editor } from '../rig/editor';
import { uiOf } from './views/ui';

let cluster: Cluster;
let stage: Stage;
let editor: Editor;
let repository: Awaited<ReturnType<typeof serveChartRepository>>;
const ui = uiOf(() => editor);
const press = (key) => editor.page.keyboard.press(key);
const view = () => editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
const cell = (name, column) => view().locator('tr', { hasText: name }).locator('td').nth(column);
const showTable = () => editor.page.getByRole('tab', { name: 'Environments:' }).click();
const markup = '<img src=x>$(bug)';

beforeAll(async () => {
  [cluster, repository] = await Promise.all([startCluster(), serveChartRepository()]);
  stage = await createStage(cluster, 4, {
    'helmfile.yaml.gotmpl': `environments:
  dev: {values: [base.yaml, dev.yaml]}
  qa: {values: [base.yaml]}
  live: {values: [base.yaml, live.yaml]}
---
repositories: [{name: acme, url: "${repository.url}"}]
releases:
  - name: web
    namespace: NS-{{ .Environment.Name }}
    chart: acme/app
    version: {{ .Values.web }}
    values: [{value: {{ .Environment.Name }}, password: hunter2-{{ .Environment.Name }} }]
  - {name: api, namespace: "NS-{{ .Environment.Name }}", chart: acme/app, version: {{ .Values.api }} }
  - {name: "${markup}", namespace: NS, chart: ./chart, installed: false}
`,
    'base.yaml': 'web: 1.0.0\napi: 1.0.0\n',
    'dev.yaml': 'web: 2.0.0\napi: 2.0.0\n',
    'live.yaml': 'web: 1.0.0\n',
    'chart/templates/test.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: check, annotations: {helm.sh/hook: test}}\n',
    '.vscode/tasks.json': JSON.stringify({
      version: '2.0.0',
      tasks: ['test', 'deps'].map((command) => ({
        label: `my ${command}`,
        type: 'helmfile',
        command,
        ...(command !== 'deps' && { selectors: ['name=web'] }),
      })),
    }),
  });
  await repository.publish(join(stage.folder, 'chart'), '1.0.0', '2.0.0');
  [editor] = await Promise.all([
    startEditor({ folder: stage.folder, env: stage.env, settings: { 'files.autoSave': 'off' } }),
    stage.helmfile('-e', 'dev', '-l', 'name=web', 'sync'),
  ]);
});

afterAll(async () => {
  await editor?.stop();
  stage?.dispose();
  repository?.stop();
  await cluster?.stop();
});

test('the table has declared versions, and installed ones only once the user connects', async () => {
  await editor.palette('Helmfile: Compare Environments');
  await cell('web', 2).waitFor();
  expect(await view().locator('tr', { hasText: 'web' }).locator('td').allInnerTexts()).toEqual([
    '2.0.0',
    '1.0.0',
    '1.0.0',
  ]);
  await view().getByRole('rowheader', { name: markup }).waitFor();
  expect(await view().locator('img').count()).toBe(0);

  await view().getByRole('button', { name: 'Connect' }).click();
  await cell('web', 0).getByText('deployed 2.0.0').waitFor();
  await cell('web', 1).getByText('not installed').waitFor();
  await editor.screenshot('environments');
  await view().getByRole('checkbox').check();
  await view().getByRole('rowheader', { name: markup }).waitFor({ state: 'detached' });
});

test('by keyboard, a release opens its values in two environments, masked', async () => {
  for (const key of ['Tab', 'ArrowRight', 'ArrowDown', 'ArrowUp', 'Enter']) await press(key);
  await editor.page.locator('.quick-input-title', { hasText: 'web in qa' }).waitFor();
  await ui.choose('Compare Values');
  await ui.choose(/^live/);
  const line = (text) => editor.page.locator('.view-line', { hasText: text }).first();
  await line(/value:\slive/).waitFor();
  await line(/<hidden,\schanged>/).waitFor();
  expect(await line('hunter2').count()).toBe(0);
  await editor.screenshot('environments-values');
});

test('a version goes to the place of one environment, and a shared place is left alone', async () => {
  const use = async (name: string) => {
    await showTable();
    await cell(name, 0).click();
    await ui.choose('Use This Version');
    await ui.choose(/^live/);
  };
  await use('api');
  await ui.toast(/is shared: base.yaml:2 also sets it for \S+api in qa/).waitFor();
  await use('web');
  await ui.line(/web:\s2\.0\.0/).waitFor();
  await editor.screenshot('environments-edited');
  await press('Control+s');
  await showTable();
  await cell('web', 2).getByText('2.0.0').waitFor();
  expect(await cell('api', 2).innerText()).toMatch(/^1\.0\.0/);
});

test('Test and Update Lock File are tasks, and Apply without helm-diff offers Sync Changed', async () => {
  const runTask = async (label: string) => {
    await editor.palette('Tasks: Run Task');
    await ui.choose(label);
  };
  await editor.showView();
  await runTask('my test');
  await editor.dialog.getByText('Test web in dev?').waitFor();
  await ui.press('Test');
  await editor.row(/^Test ConfigMap check: passed/).waitFor();

  await runTask('my deps');
  await editor.dialog.getByText(/qa takes acme\/app 1\.0\.0/).waitFor();
  await editor.screenshot('lock-file-confirmation');
  await ui.press('Update Lock File');
  await editor.row(/^Update Lock File .* in dev, helmfile.lock updated/).waitFor();
  await editor.screenshot('test-results');

  await editor.palette('Helmfile: Apply');
  await ui.choose(/^web/);
  await ui
    .toast('needs the plugin helm-diff')
    .getByRole('button', { name: 'Sync Changed' })
    .click();
  await ui.toast(/would change no object|Nothing.* web/).waitFor();
});

test('an environment that fails to load says why, with the quoted words as code', async () => {
  stage.write({ 'dev.yaml': 'web: 2.0.0\napi: "1, wiat: true"\n' });
  await showTable();
  const problem = view().locator('thead');
  await problem.locator('code', { hasText: 'wiat' }).waitFor();
  expect(await problem.innerText()).not.toContain('`');
  await editor.screenshot('environments-load-error');
});
