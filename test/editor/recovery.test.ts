import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createStage, release, type Stage } from '../cluster/runs/stage';
import { startCluster, type Cluster } from '../rig/cluster';
import { startEditor, type Editor } from '../rig/editor';
import { uiOf } from './views/ui';

let cluster: Cluster;
let stage: Stage;
let editor: Editor;

beforeAll(async () => {
  cluster = await startCluster();
  stage = await createStage(cluster, 4, {
    'helmfile.yaml': {
      releases: [
        release('api'),
        release('store', { finalizer: 'example.test/backup', keep: true }),
        release('slow', { hook: 'pre-delete' }),
        release('cron', { hook: 'pre-delete' }),
        release('worker', {}, { needs: ['cron'] }),
        release('broken', { fail: 'image.tag is required' }),
      ],
    },
    '.vscode/tasks.json': JSON.stringify({
      version: '2.0.0',
      tasks: [
        {
          label: 'ship',
          type: 'helmfile',
          command: 'sync',
          selectors: ['name=broken', 'name=store'],
        },
      ],
    }),
  });
  await stage.sync(['api', 'store', 'slow', 'cron', 'worker']);
  await stage.cutShort(
    'api',
    'SIGKILL',
    'helm',
    'upgrade',
    'api',
    './chart',
    '--set=hook=pre-upgrade',
  );
  editor = await startEditor({
    folder: stage.folder,
    env: stage.env,
    settings: {
      'helmfileWorkspace.cluster.autoConnect': true,
      'helmfileWorkspace.destroy.verifyTimeout': 2,
      'helmfileWorkspace.sync.skipDeps': true,
    },
  });
  await editor.showView();
});

afterAll(async () => {
  await editor?.stop();
  stage?.dispose();
  await cluster?.stop();
});

const { pane, press, choose, line, inline, toast, expand } = uiOf(() => editor);
const row = (name: RegExp, where = 'Releases') =>
  pane(where).getByRole('treeitem', { name }).first();
const act = (name: RegExp, action: string, where?: string) => inline(row(name, where), action);

const clearToasts = () => editor.palette('Notifications: Clear All Notifications');

test('a stuck release blocks a sync, and is recovered in two clicks', async () => {
  await act(/^api\b.*pending-upgrade/, 'Sync');
  await toast(/Helm would refuse this sync: \S+\/api is pending-upgrade/).waitFor();
  await clearToasts();

  await act(/^api\b.*pending-upgrade/, 'Recover');
  const offer = await editor.dialog.innerText();
  expect(offer).toContain(cluster.server);
  expect(offer).toContain('the pre-upgrade hook Job api-hook');
  expect(offer).toContain('Revision 1 was the last good one');
  await editor.screenshot('recover');
  await press('Mark Failed and Sync');
  await toast('api recovered').waitFor();
  await row(/^api\b.*deployed/).waitFor();
  expect((await stage.statuses()).api).toBe('deployed');
});

test('a destroy lists what it left behind, which can be removed from there', async () => {
  await act(/^store\b.*deployed/, 'Destroy');
  await editor.dialog.waitFor();
  await editor.screenshot('destroy-confirmation');
  await press('Destroy');
  await toast('store destroyed, with 2 left behind').waitFor();
  await expand(row(/^store\b.*not installed/));
  await row(/^ConfigMap store, finalizer example.test\/backup/).waitFor();
  await editor.screenshot('leftovers');

  await act(/^ConfigMap store,/, 'Remove Finalizers');
  expect(await editor.dialog.innerText()).toContain('may be left running');
  await editor.screenshot('remove-finalizers');
  await press('Remove Finalizers');
  await row(/^ConfigMap store,/).waitFor({ state: 'detached' });
  await act(/^Secret store-kept, kept by/, 'Delete Leftover');
  await press('Delete');
  await row(/^Left behind/).waitFor({ state: 'detached' });
  expect([
    await stage.exists('configmaps', 'store'),
    await stage.exists('secrets', 'store-kept'),
  ]).toEqual([false, false]);
});

test('a task is confirmed like the command, and a failure shows with its reason', async () => {
  await clearToasts();
  await editor.palette('Tasks: Run Task');
  await editor.page
    .locator('.quick-input-list .label-name', { hasText: /^ship$/ })
    .first()
    .click();
  await editor.dialog.waitFor();
  await editor.screenshot('sync-confirmation');
  await press('Options…');
  await editor.page.locator('.quick-input-list .label-name', { hasText: 'Concurrency' }).waitFor();
  await editor.screenshot('run-options');
  await choose('Concurrency');
  await editor.page
    .locator('.quick-input-message', { hasText: 'Helm processes at once' })
    .waitFor();
  await editor.page.keyboard.type('1');
  await editor.page.keyboard.press('Enter');
  expect(await editor.dialog.innerText()).toContain('Concurrency: 1 (one at a time)');
  await press('Sync');
  await toast(/store synced; broken failed/).waitFor();
  await row(/^broken in this run: failed: .*image.tag is required/, 'Runs').click();
  await line('Upgrading release=broken').waitFor();
  await editor.screenshot('failed-run');
});

test('a run is stopped, then interrupted, and what it stranded is named and put right', async () => {
  await clearToasts();
  await editor.palette('Helmfile: Clear Ended Runs');
  await act(/^cron\b.*deployed/, 'Destroy');
  expect(await editor.dialog.innerText()).toMatch(/in need of what is removed: \S+\/worker/);
  await editor.screenshot('dependents');
  await press('Include Dependents');
  await editor.dialog.getByText('Destroy 2 releases').waitFor();
  await press('Destroy');
  await stage.hookStarted('cron');

  await act(/^Destroy worker and cron/, 'Stop', 'Runs');
  await toast('Stopping').waitFor();
  await editor.screenshot('stopping');
  await toast('Stopping').getByText('Interrupt…').click();
  expect(await editor.dialog.innerText()).toContain('left uninstalling');
  await press('Interrupt');
  await toast(/cron is stuck uninstalling/)
    .getByRole('button', { name: 'Recover' })
    .click();
  await editor.dialog.waitFor();
  await editor.screenshot('recover-uninstalling');
  await press('Finish Without Hooks');
  await row(/^cron\b.*not installed/).waitFor();
  await toast('cron recovered').waitFor();
});

test('unsaved text is saved before the plan is shown', async () => {
  await clearToasts();
  await editor.openFile('helmfile.yaml');
  await line('releases:').click();
  await editor.page.keyboard.press('Control+End');
  await editor.page.keyboard.type('# unsaved');
  await act(/^api\b.*deployed/, 'Sync');
  await press('Save and Continue');
  await editor.dialog.getByText('Sync api in default?').waitFor();
  await press('Cancel');
  expect(readFileSync(join(stage.folder, 'helmfile.yaml'), 'utf8')).toContain('# unsaved');
});

test('an unknown name is resolved before the plan is shown', async () => {
  const name = '{{ exec "echo" (list "found") }}';
  stage.write({
    'helmfile.yaml': { releases: [release(name), release('slow', { hook: 'pre-delete' })] },
  });
  await act(/^\S*unknown/, 'Sync');
  await press('Run helmfile');
  await editor.dialog.getByText('Sync found in default?').waitFor();
  await press('Sync');
  await toast('found synced').waitFor();
});

test('a protected context must be typed, and after a reload the run is followed and can be stopped', async () => {
  stage.write({
    '.vscode/settings.json': JSON.stringify({
      'helmfileWorkspace.guards.protectedContexts': [cluster.context],
    }),
  });
  await editor.openFolder(stage.folder);
  await editor.showView();
  await act(/^slow\b.*deployed/, 'Destroy');
  await press('Destroy');
  await editor.page.locator('.quick-input-message', { hasText: 'is protected' }).waitFor();
  await editor.page.keyboard.type(cluster.context);
  await editor.page.keyboard.press('Enter');
  await row(
    /^slow in this run: running .*waiting for the pre-delete hook Job slow-hook/,
    'Runs',
  ).waitFor();
  await editor.screenshot('quiet-run');

  await Promise.all([editor.page.waitForEvent('load'), editor.palette('Developer: Reload Window')]);
  await editor.showView();
  await row(/^slow in this run: running .*waiting for the pre-delete hook/, 'Runs').waitFor();
  await editor.palette('Helmfile: Stop Run');
  await row(/^Destroy slow.*stopping/, 'Runs').waitFor();
  await editor.screenshot('run-after-reload');
  await toast('Stopping').waitFor();
  await stage.finishHook('slow');
  await toast(/slow destroyed, with 2 left behind/).waitFor();
  // A toast hides by itself, but the list of notifications keeps what has not been taken back.
  await editor.palette('Notifications: Show Notifications');
  const list = editor.page.locator('.notifications-center');
  await list.getByText('slow destroyed').waitFor();
  await list.getByText('Stopping').waitFor({ state: 'detached' });
  await editor.screenshot('stopped');
  await row(/^slow\b.*2 left behind/).waitFor();
});
