import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { startEditor, type Editor } from '../rig/editor';
import { copyExample, writeFiles } from '../rig/files';

let editor: Editor;
const find = (selector, hasText?) => editor.page.locator(selector, { hasText }).first();
const line = (text) => find('.editor-instance .view-line', text);
const suggestion = (label) => find('.suggest-widget .monaco-list-row', label);
const press = (key) => editor.page.keyboard.press(key);
const type = (text) => editor.page.keyboard.type(text, { delay: 20 });

async function goTo(place: string) {
  await press('Control+g');
  await find('.quick-input-widget input[type=text]').fill(`:${place}`);
  await find('.quick-input-list .monaco-list-row', /Go to line|go to line/).waitFor();
  await press('Enter');
  await find('.quick-input-widget').waitFor({ state: 'hidden' });
}

/** The editor drops a request when new diagnostics or hints arrive meanwhile, so it is made again. */
async function askUntil(ask: () => Promise<unknown>, answer) {
  for (let attempt = 1; ; attempt++) {
    await ask();
    try {
      return await answer.waitFor({ timeout: 8000 });
    } catch (error) {
      if (attempt === 10) throw error;
      await press('Escape');
    }
  }
}

const showHover = () => editor.palette('Show or Focus Hover');

beforeAll(async () => {
  editor = await startEditor({ folder: copyExample(), settings: { 'files.autoSave': 'off' } });
  await editor.openFile('helmfile.yaml.gotmpl');
  await line('dev.shop.example.com').waitFor();
});

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await editor.screenshot(`failed-${task.name}`);
  await press('Escape');
});

afterAll(() => editor?.stop());

test('an inlay hint follows an action, and a hover gives its value in each environment', async () => {
  await goTo('31:29');
  expect(await line('.Values.domain').textContent()).toMatch(/\}\}\W+dev\.shop\.example\.com/);
  const hover = find('.monaco-hover', 'staging.shop.example.com');
  await askUntil(showHover, hover);
  expect(await hover.innerText()).toContain('environments/dev.yaml:1');
  await editor.screenshot('editing-hover-value');

  await press('Escape');
  await goTo('41:12');
  await askUntil(showHover, find('.monaco-hover', 'shop-dev'));
  await editor.screenshot('editing-hover-release');
});

test('a quick fix corrects a key, and the squiggle goes', async () => {
  await goTo('12:7');
  await press('Delete');
  await find('.squiggly-error').waitFor();
  await askUntil(() => press('Control+.'), find('.action-widget .monaco-list-row', 'timeout'));
  await editor.screenshot('editing-quick-fix');
  await press('Enter');
  await line(/timeout:\s120/).waitFor();
  await find('.squiggly-error').waitFor({ state: 'detached' });
});

test('renaming a release changes its needs, and warns', async () => {
  await goTo('41:12');
  await askUntil(() => press('F2'), find('.rename-box input'));
  await find('.rename-box input').fill('gateway');
  await press('Enter');
  await find('.notification-toast', 'Helm will see "gateway" as a new release').waitFor();
  await line(/^\s+-\sgateway$/).waitFor();
  await editor.screenshot('editing-rename');
});

test('Go to Definition opens the file that sets a state value', async () => {
  await goTo('31:29');
  await askUntil(() => press('F12'), find('.tab.active', 'dev.yaml'));
  await line('domain:').waitFor();
});

test('a hover on an argument that `and` never reads says so', async () => {
  await find('.tab', 'helmfile.yaml.gotmpl').click();
  await line('.Values.domain').waitFor();
  await goTo('31:99');
  await editor.page.keyboard.insertText(' # {{ and false .Values.gone }}');
  for (let step = 0; step < 5; step++) await press('ArrowLeft');
  await askUntil(showHover, find('.monaco-hover', 'not evaluated'));
  await editor.screenshot('editing-hover-skipped');
});

// Last in this folder, since it adds lines and leaves an error behind.
test('completion goes from a key to its items, and into the state values', async () => {
  await find('.tab', 'helmfile.yaml.gotmpl').click();
  await line('.Values.domain').waitFor();
  await goTo('27:99');
  await type('\nnee');
  await suggestion(/^needs/).click();
  await suggestion('data-dev/postgres').waitFor();
  await editor.screenshot('editing-complete-needs');
  await type('{{ .Values.');
  await suggestion('registry').waitFor();
  await editor.screenshot('editing-complete-values');
  await suggestion('registry').click();
  await line(/^\s{6}-\s\{\{\s\.Values\.registry/).waitFor();
});

describe('edits that reach other files', () => {
  const state = 'helmfile.yaml.gotmpl';
  let folder: string;

  beforeAll(async () => {
    folder = copyExample();
    const text = readFileSync(join(folder, state), 'utf8')
      .replace('data-{{ .Environment.Name }}/postgres', 'postgres')
      .replace(
        '      - values/service.yaml.gotmpl\n',
        '$&      - values/{{`{{ .Release.Name }}`}}.yaml\n    missingFileHandler: Warn\n',
      );
    writeFiles({ [state]: text, 'values/api.yaml': 'replicas: 3\n' }, folder);
    await editor.openFolder(folder);
    await editor.openFile(state);
    await line('dev.shop.example.com').waitFor();
  });

  test('the fix for a need writes the template of its namespace', async () => {
    await goTo('50:12');
    await find('.squiggly-error').waitFor();
    await askUntil(() => press('Control+.'), find('.action-widget .monaco-list-row', 'data-{{'));
    await editor.screenshot('editing-fix-need');
    await press('Enter');
    await find('.squiggly-error').waitFor({ state: 'detached' });
    await line(/-\sdata-\{\{\s\.Environment\.Name\s\}\}.*\/postgres/).waitFor();
  });

  test('renaming a release renames its values file', async () => {
    await goTo('43:12');
    await askUntil(() => press('F2'), find('.rename-box input'));
    await find('.rename-box input').fill('gateway');
    await press('Enter');
    await find('.notification-toast', 'the value image.repository').waitFor();
    await expect
      .poll(() => existsSync(join(folder, 'values/gateway.yaml')), { timeout: 30_000 })
      .toBe(true);
    expect(existsSync(join(folder, 'values/api.yaml'))).toBe(false);
    await editor.row(/^values$/).click();
    await editor.row('gateway.yaml').waitFor();
    await editor.screenshot('editing-rename-file');
  });

  test('renaming a folder in the Explorer updates the paths into it', async () => {
    await editor.palette('Notifications: Clear All Notifications');
    await editor.row(/^values$/).click();
    await press('F2');
    await find('.explorer-viewlet .monaco-inputbox input').fill('config');
    await press('Enter');
    await editor.dialog.waitFor();
    await editor.screenshot('editing-move-asks');
    await editor.dialog.getByRole('button', { name: 'OK' }).click();
    await editor.row(/^config$/).waitFor();
    await editor.openFile(state);
    await goTo('22:1');
    await line('config/service.yaml.gotmpl').waitFor();
    await line(/config\/\{\{/).waitFor();
    await editor.screenshot('editing-move');
  });
});
