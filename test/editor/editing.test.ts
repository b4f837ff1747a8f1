import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startEditor, type Editor } from '../rig/editor';
import { copyExample } from '../rig/files';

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

// Last, since it adds lines and leaves an error behind.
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
