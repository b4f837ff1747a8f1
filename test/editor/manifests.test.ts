import { afterAll, beforeAll, expect, test } from 'vitest';
import { startEditor, type Editor } from '../rig/editor';
import { writeFiles } from '../rig/files';
import { waitFor } from '../rig/processes';
import { packed, shop } from '../unit/features/chart-fixture';
import { uiOf } from './views/ui';

let editor: Editor;
const ui = uiOf(() => editor);
const find = (selector, hasText?) => editor.page.locator(selector, { hasText }).first();
const press = (key) => editor.page.keyboard.press(key);
const group = (index) => editor.page.locator('.editor-group-container').nth(index);
const line = (index, hasText) => group(index).locator('.view-line', { hasText }).first();
const button = (name) => editor.page.locator('.editor-actions').getByRole('button', { name });

/** The lines of an editor group that have a highlight behind them. */
const highlighted = (index) =>
  group(index).evaluate((element) => {
    const rows = [...element.querySelectorAll('.view-overlays > div')];
    const marked = rows.filter((row) => row.querySelector('[class*=TextEditorDecorationType]'));
    return [...element.querySelectorAll('.view-line')]
      .filter(({ style }) => marked.some((row) => row.style.top === style.top))
      .map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim());
  });
const expectHighlight = (index, text) =>
  waitFor(`a highlight on ${text}`, async () => String(await highlighted(index)) === text);

beforeAll(async () => {
  const folder = writeFiles({
    'helmfile.yaml': [
      'releases:',
      '  - { name: web, chart: ./shop.tgz, values: [shared.yaml] }',
      '  - { name: api, chart: ./shop.tgz, values: [shared.yaml] }',
      '  - { name: mail, chart: pub/mail }',
      'repositories:',
      '  - { name: pub, url: "https://charts.invalid" }',
    ].join('\n'),
    'shared.yaml': 'replicaCount: 2\npassword: hunter2\ndebug: true\n',
    'shop.tgz': packed(shop),
  });
  editor = await startEditor({
    folder,
    settings: { 'files.autoSave': 'off', 'editor.quickSuggestions': { other: 'off' } },
  });
  await editor.openFile('shared.yaml');
});

afterAll(() => editor?.stop());

test('live manifests open beside the values, link the cursors and follow edits', async () => {
  await button('Show Live Manifests').click();
  await ui.choose('web');
  await line(1, /web\sin\sdefault/).waitFor();
  await line(1, /login:\s<hidden>/).waitFor();

  await line(0, 'replicaCount').click({ position: { x: 40, y: 5 } });
  await expectHighlight(1, 'replicas: 2');
  await editor.screenshot('manifests-value-to-line');
  await line(1, /level:\s1/).click();
  await expectHighlight(0, 'debug: true');

  await line(0, 'replicaCount').click();
  await press('End');
  await editor.page.keyboard.type('5');
  await expectHighlight(1, 'replicas: 25');
  await editor.page.keyboard.type(': x');
  await find('.statusbar-item', 'of web: shared.yaml:1 is not valid YAML').waitFor();
  await line(1, /replicas:\s25/).waitFor();
  await editor.screenshot('manifests-out-of-date');
  await editor.palette('File: Revert File');
  await find('.statusbar-item', 'Old manifests').waitFor({ state: 'hidden' });
});

test("a row offers to fetch a missing chart, and its values can have the chart's defaults", async () => {
  await editor.palette('View: Close All Editors');
  await editor.showView();
  await ui.release('mail').waitFor();
  await ui.stillRows();
  await ui.release('mail').click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Show Live Manifests' }).hover();
  await press('Enter');
  await line(0, /name:\smail/).waitFor();
  await line(1, /cannot\sbe\srendered/).waitFor();
  await ui.lens('Fetch Charts').waitFor();
  await editor.screenshot('manifests-missing-chart');

  await editor.palette('View: Close All Editors');
  await editor.palette('Helmfile: Show Effective Values');
  await ui.choose('api');
  await button("Show or Hide the Chart's Defaults").click();
  await ui.line(/repository:\sshop\s+#\schart\sdefault/).waitFor();
  await editor.screenshot('manifests-defaults');
});

test("an archive's template opens read-only, also after a reload", async () => {
  await editor.palette('View: Close All Editors');
  await editor.openFile('shared.yaml');
  await ui.line('debug').click({ position: { x: 10, y: 5 } });
  await press('F12');
  const isShown = async () => {
    await ui.line(/if\s\.Values\.debug/).waitFor();
    await find('[id="status.editor.mode"]', 'Helmfile').waitFor();
  };
  await isShown();
  await editor.page.keyboard.type('x');
  await find('.monaco-editor-overlaymessage', /read-only/).waitFor();
  await editor.screenshot('manifests-archived-template');
  await Promise.all([editor.page.waitForEvent('load'), editor.palette('Developer: Reload Window')]);
  await isShown();
  expect(await find('.tab.active').innerText()).toContain('deployment.yaml');
});
