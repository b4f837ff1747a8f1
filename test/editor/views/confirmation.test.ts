// The confirmation, the keys of tasks, a sync's concurrency, a field conflict and a failed load, as the user meets them.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createStage, release } from '../../cluster/runs/stage';
import { tooDeep } from '../../cluster/runs/too-deep';
import { startCluster } from '../../rig/cluster';
import { startEditor } from '../../rig/editor';
import { waitFor } from '../../rig/processes';
import { uiOf } from './ui';

let cluster, stage, editor;
const { input, press, row, stillRows, toast } = uiOf(() => editor);
const hook = (name, ...events) => ({ name, events, command: 'true' });
const task = (label, keys) => ({ label, type: 'helmfile', command: 'sync', ...keys });

beforeAll(async () => {
  cluster = await startCluster();
  const tasks = [
    task('misspelt', { selector: 'name=web' }),
    // Without its unknown key, this is the same task as one that the extension provides.
    task('provided', { file: 'helmfile.yaml', env: 'prod' }),
    task('ship', { selectors: ['name!=none'], group: 'build', problemMatcher: [], options: {} }),
  ];
  stage = await createStage(cluster, 4, {
    'helmfile.yaml': {
      hooks: [hook('login', 'prepare')],
      releases: [
        release('web', { deployment: true }, { hooks: [hook('migrate', 'presync')] }),
        release('api', {}, { hooks: [hook('migrate', 'presync'), hook('notify', 'postsync')] }),
        release('legacy', {}, { installed: false, cascade: 'orphan' }),
      ],
    },
    '.vscode/tasks.json': JSON.stringify({ version: '2.0.0', tasks }),
  });
  await stage.helm('install', 'web', './chart', '--set=deployment=true');
  await stage.helm('install', 'legacy', './chart');
  await cluster.kubectl(['-n', stage.namespace, 'set', 'image', 'deployment/web', 'main=hotfix']);
  stage.write({ 'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 2.0.0\n' });
  const settings = {
    'helmfileWorkspace.sync.skipDeps': true,
    // The end of a chain that is too deep to follow would be an entry file of its own.
    'helmfileWorkspace.files.exclude': ['level-*.yaml', 'last.yaml'],
    'terminal.integrated.gpuAcceleration': 'off',
  };
  editor = await startEditor({ folder: stage.folder, env: stage.env, settings });
  await editor.showView();
  // The view takes the focus as it opens, which would close a picker.
  await editor.row(/^web, /).waitFor();
});

afterAll(async () => {
  await editor?.stop();
  stage?.dispose();
  await cluster?.stop();
});

/** Under load the view can take the focus late, which closes the picker. */
async function runTask(label) {
  const hasText = new RegExp(`^${label}$`);
  const item = editor.page.locator('.quick-input-list .label-name', { hasText }).first();
  await waitFor(`the task ${label}`, async () => {
    await editor.palette('Tasks: Run Task');
    return item.click({ timeout: 20_000 }).then(
      () => true,
      () => false,
    );
  });
}

test.each([
  ['misspelt', /no\skey\s"selector"/],
  ['provided', /no\skey\s"env"/],
])('the task %s is refused for a key that the editor drops', async (label, hasText) => {
  await runTask(label);
  await editor.page.locator('.xterm-rows', { hasText }).waitFor();
  expect(await editor.dialog.count()).toBe(0);
});

test('the confirmation shows hooks and versions, and a conflict is offered its remedy', async () => {
  await runTask('ship');
  await editor.dialog.getByText('chart 1.0.0 → 2.0.0').waitFor();
  expect(await editor.dialog.innerText()).toMatch(/cascade: orphan[^]*migrate \(presync\)/);
  await editor.screenshot('confirmation-hooks');
  stage.spy.hold('api');
  await press('Sync');

  await waitFor('Helm to be called', () => stage.spy.started().includes('api'));
  await editor.palette('Helmfile: Change Concurrency');
  await editor.page.locator('.quick-input-widget', { hasText: 'Helm processes at once' }).waitFor();
  await input().fill('8');
  await input().press('Enter');
  await toast('started with a concurrency of 4').waitFor();
  await editor.screenshot('concurrency-ceiling');
  stage.spy.letGo('api');

  const failure = toast('managed by kubectl-set');
  await failure.waitFor({ timeout: 180_000 });
  await editor.screenshot('field-conflict');
  await failure.getByRole('button', { name: 'Take Fields Back…' }).click();
  await editor.dialog.getByText('--force-conflicts').waitFor();
  await press('Recover');
  await toast('web recovered').waitFor({ timeout: 180_000 });
});

test('where the load fails, helmfile is asked: from the tree, and by a task that then goes on', async () => {
  stage.write(tooDeep({ releases: [{ ...release('deep'), wiat: true }] }));
  await editor.palette('Notifications: Clear All Notifications');
  await editor.showView();
  await row('Ask helmfile itself').waitFor();
  await stillRows();
  await row('Ask helmfile itself').click();
  await editor.dialog.getByText('50 levels').waitFor();
  await editor.screenshot('ask-helmfile');
  await press('Run helmfile');
  await toast(/helmfile build failed.*wiat/).waitFor();

  stage.write({ 'last.yaml': { releases: [release('deep')] } });
  await runTask('ship');
  await press('Run helmfile');
  await editor.dialog.getByText('Planned from helmfile’s own answer').waitFor();
  await row('As helmfile loads it').waitFor();
  await editor.screenshot('planned-from-answer');
  expect(await editor.dialog.innerText()).toMatch(/Sync deep in default/);
  await press('Cancel');
});
