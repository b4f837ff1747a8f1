// A chart from a private repository, from the first hint on. The tests build on each other.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serveChartRepository, startSilentRepository } from '../rig/chart-repository';
import { startEditor, type Editor } from '../rig/editor';
import { writeFiles } from '../rig/files';
import { isolatedEnv } from '../rig/helmfile';
import { waitFor } from '../rig/processes';
import { uiOf } from './views/ui';

const login = { username: 'reader', password: 'Tr0ub4dor-and-3' };

/** The second version moves `port` under `service`, and has another image. */
const chart = (values: string, port: string) =>
  writeFiles({
    'Chart.yaml': 'apiVersion: v2\nname: storefront\nversion: 0.0.0\nappVersion: "7.1"\n',
    'values.yaml': `# How many pods to run.\nreplicaCount: 1\n# What the first page says.\ngreeting: Hello\n${values}`,
    'templates/deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  labels:
    helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
spec:
  replicas: {{ .Values.replicaCount }}
  template:
    spec:
      containers:
        - name: web
          image: shop/storefront:{{ .Values.image.tag }}
          args: [{{ required "Say something." .Values.greeting | quote }}]
          ports:
            - containerPort: {{ ${port} }}
`,
  });

let editor: Editor;
let repository: Awaited<ReturnType<typeof serveChartRepository>>;
const { lens, line, toast, release, choose } = uiOf(() => editor);
const find = (selector, hasText?) => editor.page.locator(selector, { hasText }).first();
const press = (key) => editor.page.keyboard.press(key);
const hints = () => editor.page.locator('.editor-instance .squiggly-hint').count();
const downloads = () => repository.requests.filter((path) => path.endsWith('.tgz'));

/** Puts the cursor at the end of the line that has this text. */
async function goToEndOf(text: string) {
  await line(text).click();
  await press('End');
}

/** The editor drops a request when new diagnostics arrive meanwhile, so it is made again. */
const askUntil = (key: string, answer) =>
  waitFor(`an answer to ${key}`, async () => {
    await press('Escape');
    await press(key);
    return answer.waitFor({ timeout: 5000 }).then(
      () => true,
      () => false,
    );
  });

beforeAll(async () => {
  repository = await serveChartRepository(login);
  await repository.publish(
    chart('image:\n  tag: v7\nport: 8080\n', '.Values.port'),
    '1.0.0',
    '1.1.0',
  );
  await repository.publish(
    chart('image:\n  tag: v8\nservice:\n  port: 8080\n', '.Values.service.port'),
    '2.0.0',
  );
  const folder = writeFiles({
    'helmfile.yaml': `repositories:
  - name: acme
    url: ${repository.url}
releases:
  - name: web
    chart: acme/storefront
    version: 1.0.0
    values:
      - web.yaml
`,
    'web.yaml': 'replicaCount: 2\nport: 9090\n',
  });
  const env = {
    ...(await isolatedEnv()),
    ACME_USERNAME: login.username,
    ACME_PASSWORD: login.password,
  };
  editor = await startEditor({ folder, env, settings: { 'files.autoSave': 'off' } });
  await editor.showView();
  await editor.openFile('helmfile.yaml');
});

afterAll(async () => {
  repository?.stop();
  await editor?.stop();
});

test('a hint and one question offer to fetch, and nothing is contacted until the user asks', async () => {
  await toast('Fetch 1 chart from acme').getByRole('button', { name: 'Fetch Charts' }).waitFor();
  await editor.screenshot('charts-question');
  await goToEndOf('chart:');
  const fix = find('.action-widget .monaco-list-row', 'Fetch Charts');
  await askUntil('Control+.', fix);
  await editor.screenshot('charts-hint');
  expect(repository.requests).toEqual([]);

  // The list ignores the mouse until it has moved.
  await fix.hover({ force: true });
  await fix.click();
  await toast('1 chart fetched.').waitFor();
  await editor.screenshot('charts-fetched');
  expect(downloads()).toEqual(['/storefront-1.0.0.tgz']);
});

test('the row and the version say that a newer one is available', async () => {
  await release('web', '.*chart version 1.0.0, 2.0.0 available').waitFor();
  await goToEndOf('version:');
  await askUntil('Control+.', find('.action-widget .monaco-list-row', 'Upgrade the chart'));
  await editor.screenshot('charts-newer');
  expect(await hints()).toBe(1);
  await press('Escape');
});

test('versions complete with the newest first, and the chosen one is fetched unasked', async () => {
  await goToEndOf('version:');
  for (let count = 0; count < '1.0.0'.length; count++) await press('Backspace');
  await askUntil('Control+Space', find('.suggest-widget .monaco-list-row', '2.0.0'));
  const labels = editor.page.locator('.suggest-widget .monaco-list-row .label-name');
  expect(await labels.allInnerTexts()).toEqual(['2.0.0', '1.1.0', '1.0.0']);
  await editor.screenshot('charts-versions');
  await labels.nth(1).click();
  await release('web', '.*chart version 1.1.0, 2.0.0 available').waitFor();
  await waitFor('the chart', async () => downloads().length > 1 && (await hints()) === 1);
  expect(downloads()).toEqual(['/storefront-1.0.0.tgz', '/storefront-1.1.0.tgz']);
  await press('Control+s');
});

test('a key completes with its comment, and a misspelt one is mended', async () => {
  await editor.openFile('web.yaml');
  await goToEndOf('port:');
  await press('Control+End');
  await editor.page.keyboard.type('gre');
  await askUntil('Control+Space', find('.suggest-widget .monaco-list-row', 'greeting'));
  await editor.screenshot('charts-completion');
  await press('Enter');
  await editor.page.keyboard.type('Hi');
  await line('greeting: Hi').waitFor();

  await line('replicaCount').dblclick({ position: { x: 10, y: 5 } });
  await editor.page.keyboard.type('replicas');
  await find('.editor-instance .squiggly-warning').waitFor();
  const fix = find('.action-widget .monaco-list-row', 'Change to `replicaCount`');
  await askUntil('Control+.', fix);
  await editor.screenshot('charts-typo');
  await press('Enter');
  await line('replicaCount: 2').waitFor();
  await find('.editor-instance .squiggly-warning').waitFor({ state: 'detached' });
  await press('Control+s');
});

test('an upgrade shows what it changes before anything is edited, and then edits the version', async () => {
  await editor.openFile('helmfile.yaml');
  await goToEndOf('version:');
  await askUntil('Control+.', find('.action-widget .monaco-list-row', 'Upgrade the chart'));
  await press('Enter');
  await find('.quick-input-list .monaco-list-row', 'present').waitFor();
  await editor.screenshot('charts-upgrade-versions');
  await choose('2.0.0');
  await find('.view-line', 'port (web.yaml:2)').waitFor();
  await editor.screenshot('charts-upgrade');
  expect(await editor.page.locator('.tab.dirty').count()).toBe(0);

  await find('.editor-actions [aria-label^="Apply Upgrade"]').click();
  await line('version: 2.0.0').waitFor();
  await editor.openFile('web.yaml');
  await goToEndOf('port:');
  await press('Home');
  await askUntil('Control+.', find('.action-widget .monaco-list-row', 'Move to `service.port`'));
  await editor.screenshot('charts-upgraded');
});

test("the chart's refusal stands at the value, and links to its line in the archive", async () => {
  await press('Escape');
  await goToEndOf('greeting: Hi');
  await press('Control+Backspace');
  await editor.page.keyboard.type('""');
  await find('.editor-instance .squiggly-error').waitFor();
  await press('ArrowLeft');
  await editor.palette('Show or Focus Hover');
  await find('.monaco-hover', 'Say something.').waitFor();
  await editor.screenshot('charts-refusal');
  await find('.monaco-hover a', 'deployment.yaml').click();
  await find('.tab.active', 'deployment.yaml').waitFor();
  await find('[id="status.editor.selection"]', 'Ln 14,').waitFor();
});

test('Cancel ends a fetch from a repository that never answers', async () => {
  const silent = await startSilentRepository();
  await editor.palette('File: Save All Files');
  await editor.openFolder(
    writeFiles({
      'helmfile.yaml': `repositories: [{name: silent, url: "${silent.url}"}]\nreleases: [{name: mail, chart: silent/mail}]\n`,
    }),
  );
  await toast('Fetch 1 chart from silent')
    .getByRole('button', { name: 'Not in This Workspace' })
    .click();
  await editor.palette('Helmfile: Show Live Manifests');
  await lens('Fetch Charts').waitFor();
  expect(silent.sockets).toEqual([]);

  await lens('Fetch Charts').click();
  await waitFor('Helm to connect', () => silent.sockets.length > 0);
  await editor.screenshot('charts-fetching');
  await toast('Fetching charts').getByRole('button', { name: 'Cancel' }).click();
  await waitFor('Helm to end', () => silent.sockets.every(({ closed }) => closed));
  await toast('').waitFor({ state: 'hidden' });
});
