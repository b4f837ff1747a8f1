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
  const store = release('store', { finalizer: 'example.test/backup', keep: true });
  stage = await createStage(cluster, 4, { 'helmfile.yaml': { releases: [release('api'), store] } });
  await stage.sync();
  editor = await startEditor({
    folder: stage.folder,
    env: stage.env,
    settings: {
      'helmfileWorkspace.cluster.autoConnect': true,
      'helmfileWorkspace.destroy.verifyTimeout': 1,
    },
  });
  await editor.showView();
});

afterAll(async () => {
  await editor?.stop();
  stage?.dispose();
  await cluster?.stop();
});

const { pane, press, inline, toast, expand } = uiOf(() => editor);
const row = (name: RegExp, where = 'Releases') =>
  pane(where).getByRole('treeitem', { name }).first();

test('one live list shows in both views, and outlasts its declaration and a reload', async () => {
  await inline(row(/^store\b.*deployed/), 'Destroy');
  await press('Destroy');
  await toast('store destroyed, with 2 left behind')
    .getByRole('button', { name: 'Show Leftovers' })
    .click();
  await expand(row(/^store\b.*2 left behind/));
  const views = ['Releases', 'Runs'];
  for (const view of views) await row(/^ConfigMap store, finalizer/, view).waitFor();
  await row(/^Destroy store.*with 2 left behind/, 'Runs').waitFor();
  await editor.screenshot('leftovers-in-both-views');

  const path = `/api/v1/namespaces/${stage.namespace}/configmaps/store`;
  await cluster.request('PATCH', path, { metadata: { finalizers: null } });
  for (const view of views) await row(/^ConfigMap store,/, view).waitFor({ state: 'detached' });
  await row(/^Destroy store.*with 1 left behind/, 'Runs').waitFor();

  stage.write({ 'helmfile.yaml': { releases: [release('api')] } });
  await editor.openFolder(stage.folder);
  await editor.showView();
  await row(/^Removed releases/).waitFor();
  await row(/^Secret store-kept, kept by/).waitFor();
  await editor.screenshot('leftovers-of-a-removed-release');
  await inline(row(/^Secret store-kept, kept by/), 'Delete Leftover');
  await press('Delete');
  await row(/^Removed releases/).waitFor({ state: 'detached' });
  expect(await stage.exists('secrets', 'store-kept')).toBe(false);
});
