// From a first sync to a recovery and a destroy, without the mouse.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createStage, release as declared } from '../cluster/runs/stage';
import { startCluster } from '../rig/cluster';
import { startEditor } from '../rig/editor';
import { writeFiles } from '../rig/files';
import { waitFor } from '../rig/processes';
import { uiOf } from './views/ui';

let cluster, stage, editor, page;
const { release, input, toast, stillRows } = uiOf(() => editor);
const state = (values) => ({
  'helmfile.yaml': { releases: [declared('api'), declared('web'), declared('jobs', values)] },
});

beforeAll(async () => {
  cluster = await startCluster();
  stage = await createStage(cluster, 4, state({ fail: 'image.tag is required' }));
  editor = await startEditor({ folder: writeFiles({}), env: stage.env });
  page = editor.page;
  const args = { selectors: ['name!=jobs'], concurrency: 2 };
  const bindings = [{ key: 'ctrl+alt+s', command: 'helmfileWorkspace.sync', args }];
  writeFiles({ 'User/keybindings.json': JSON.stringify(bindings) }, editor.dataFolder);
  await editor.openFolder(stage.folder);
  await page.locator('.statusbar-item', { hasText: `default · ${cluster.context}` }).waitFor();
});

afterAll(async () => {
  await editor?.stop();
  stage?.dispose();
  await cluster?.stop();
});

async function pick(text, label = text) {
  await input().fill(text);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: label }).waitFor();
  await page.keyboard.press('Enter');
}

async function command(title) {
  await page.keyboard.press('F1');
  await pick(`>${title}`, title);
}

/** Presses Enter once the dialog says this and has given that button the focus. */
async function confirm(text, button) {
  await editor.dialog.getByText(text).waitFor();
  await editor.dialog.locator('.monaco-button:focus', { hasText: button }).waitFor();
  await page.keyboard.press('Enter');
}

test('a key binding asks nothing but the confirmation', async () => {
  await page.keyboard.press('Control+Alt+s');
  await editor.dialog.getByText('Concurrency: 2').waitFor();
  await confirm('Sync 2 releases', 'Sync');
  await toast('synced').waitFor();
  expect(await stage.statuses()).toEqual({ api: 'deployed', web: 'deployed' });
});

test('a failed release is retried once it is mended, and its command can be copied', async () => {
  await command('Helmfile: Sync');
  await page.getByPlaceholder('Choose releases').waitFor();
  await pick('jobs');
  await confirm('Sync jobs', 'Sync');
  await toast('image.tag is required').waitFor();

  stage.write(state({}));
  // If the server heard of it only during the dialog, the new plan would be shown a second time.
  await page.waitForTimeout(3000);
  await command('Helmfile: Retry Failed One at a Time');
  await confirm('Concurrency: 1', 'Sync');
  await toast('jobs synced').waitFor();

  await command('Helmfile: Copy Command');
  await page.getByPlaceholder('Choose a run').waitFor();
  await pick('jobs');
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await waitFor(
    'the command',
    async () => /helmfile .*name=jobs.* sync/.test(await clipboard()),
    60,
  );
});

test('a stuck release is recovered from the palette', async () => {
  await stage.cutShort(
    'api',
    'SIGKILL',
    'helm',
    'upgrade',
    'api',
    './chart',
    '--set=hook=pre-upgrade',
  );
  await command('Helmfile: Recover');
  await confirm('Recover api, which is pending-upgrade', 'Mark Failed and Sync');
  await toast('api recovered').waitFor();
});

/** Destroy is the last item of a row's menu. */
async function destroyFromMenu() {
  await page.keyboard.press('Shift+F10');
  const item = page.getByRole('menuitem', { name: 'Destroy' });
  await item.waitFor();
  await page.keyboard.press('End');
  await item.and(page.locator(':focus')).waitFor();
  await page.keyboard.press('Enter');
}

test('a row is destroyed from its menu, and the others stay', async () => {
  await command('Helmfile: Focus on Releases View');
  await release('jobs', 'deployed').waitFor();
  await stillRows();
  await page.keyboard.press('End');
  await destroyFromMenu();
  await confirm('Destroy jobs', 'Destroy');
  await release('jobs', 'not installed').waitFor();
  expect(await stage.statuses()).toEqual({ api: 'deployed', web: 'deployed' });
});

test('with the mouse, several rows can be chosen for that menu', async () => {
  await stillRows();
  const beside = { position: { x: 60, y: 10 }, modifiers: ['Control'] };
  for (const name of ['api', 'web']) await release(name).click(beside);
  await destroyFromMenu();
  await confirm('Destroy 2 releases', 'Destroy');
  for (const name of ['api', 'web']) await release(name, 'not installed').waitFor();
  expect(await stage.statuses()).toEqual({});
});
