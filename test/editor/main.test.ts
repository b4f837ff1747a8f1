import { execa } from 'execa';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startCluster } from '../rig/cluster';
import { startEditor } from '../rig/editor';
import { copyExample, writeFiles } from '../rig/files';
import { helm, isolatedEnv } from '../rig/helmfile';
import { uiOf } from './views/ui';

let cluster, editor, page, env, folder;
const ui = uiOf(() => editor);
const { pane, row, release, input, choose, press, line, lens, inline, inEveryTheme } = ui;
const suffix = randomUUID().slice(0, 4);
const shop = `shop${suffix}-dev`;
const everything = ['settings', 'postgres', 'api', 'web', 'mailcatcher'];

beforeAll(async () => {
  cluster = await startCluster();
  env = await isolatedEnv({ kubeconfig: cluster.kubeconfig });
  folder = copyExample();
  const state = readFileSync(join(folder, 'helmfile.yaml.gotmpl'), 'utf8');
  writeFiles({ 'helmfile.yaml.gotmpl': state.replace(/-(?=\{\{ \.Env)/g, `${suffix}-`) }, folder);
  editor = await startEditor({ folder, env });
  page = editor.page;
});

afterAll(async () => {
  await editor?.stop();
  await cluster?.stop();
});

async function installed() {
  const { stdout } = await helm(['list', '--short', '--namespace', shop], { env });
  return stdout.trim().split('\n');
}

describe('the example, from a typo to a destroy', () => {
  test('lists the releases before any cluster is contacted', async () => {
    await editor.showView();
    for (const name of everything) await release(name, 'unknown').waitFor();
    const item = page.locator('.statusbar-item', { hasText: `dev · ${cluster.context}` });
    await item.waitFor();
    await editor.screenshot('tree-not-connected');
  });

  test('underlines a typo, and keeps the last good rows meanwhile', async () => {
    await release('settings').click();
    await line('./charts/settings').waitFor();
    for (const key of ['ArrowDown', 'Home']) await page.keyboard.press(key);
    await page.keyboard.type('x');
    await page.locator('.monaco-editor .squiggly-error').first().waitFor();
    await release('web', 'unknown, stale').waitFor();
    await editor.screenshot('tree-stale');

    await editor.palette('File: Revert File');
    await page.locator('.monaco-editor .squiggly-error').first().waitFor({ state: 'detached' });
    await release('web', 'unknown, namespace').waitFor();
  });

  test('connects on one click, and syncs from the palette', async () => {
    await row('Connect to see live status').click();
    await release('web', 'not installed').waitFor();
    await editor.palette('Helmfile: Sync');
    await choose('All releases');
    await editor.dialog.getByText(cluster.server).waitFor();
    await press('Sync');
    for (const name of everything) {
      await release(name, 'deployed,.*revision 1').waitFor({ timeout: 240_000 });
    }
    await release('web', 'deployed, (?!syncing)').waitFor();
    await lens('dev: deployed').waitFor();
    await inEveryTheme('tree-deployed');
    const synced = pane('Runs').getByRole('treeitem', { name: /^postgres in this run/ });
    expect(await synced.innerText()).toContain(`data${suffix}-dev`);

    await editor.palette('Helmfile: Open Walkthrough');
    const step = page.locator('.getting-started-step', { hasText: 'read the plan' });
    await step.locator('.codicon.complete').scrollIntoViewIfNeeded();
    await editor.screenshot('walkthrough-synced');
  });

  test('destroys one release, and the others stay', async () => {
    await inline(release('web'), 'Destroy');
    await press('Destroy');
    await release('web', 'not installed').waitFor();
    expect(await installed()).toEqual(['api', 'mailcatcher', 'settings']);
    for (const name of ['settings', 'postgres', 'api']) await release(name, 'deployed').waitFor();
  });
});

describe('the tree', () => {
  test('follows what is done in a terminal', async () => {
    await helm(['uninstall', 'mailcatcher', '--namespace', shop], { env });
    await release('mailcatcher', 'not installed').waitFor();

    await helm(['install', 'stray', './charts/settings', '--namespace', shop], {
      env,
      cwd: folder,
    });
    expect(await row('Not declared, 1 release').innerText()).not.toContain('not certain');
    await release('stray', 'deployed').waitFor();
  });

  test('shows a stuck release on its row and on the badge, and a drifted version', async () => {
    const record = 'sh.helm.release.v1.api.v1';
    await cluster.kubectl(['label', '--overwrite', '-n', shop, 'secret', record, 'status=failed']);
    await release('api', 'failed').waitFor();
    await page.locator('.activitybar [aria-label*="1 stuck release"]').first().waitFor();

    const chart = 'apiVersion: v2\nname: settings\nversion: 9.0.0\n';
    writeFiles({ 'charts/settings/Chart.yaml': chart }, folder);
    await release('settings', 'deployed,.* → 9.0.0').waitFor();
    await editor.palette('Notifications: Clear All Notifications');
    await inEveryTheme('tree-attention');
  });

  test('draws the graph with live status, and opens a declaration from the keyboard', async () => {
    await editor.palette('View: Close All Editors');
    await editor.palette('View: Toggle Panel Visibility');
    await editor.palette('Helmfile: Show Dependency Graph');
    const graph = page.frameLocator('iframe.webview').frameLocator('#active-frame');
    const api = graph.getByRole('button', {
      name: /^api, failed.*step 2, needs settings, postgres/,
    });
    await api.waitFor();
    await inEveryTheme('graph');

    await graph.getByRole('button', { name: 'Zoom out' }).click();
    const zoomed = graph.locator('main[style*="zoom: 0.83"]');
    await zoomed.waitFor();
    await release('api').click();
    await page.locator('iframe.webview').waitFor({ state: 'detached' });
    await page.getByRole('tab', { name: 'Graph:' }).click();
    await zoomed.waitFor();
    await editor.screenshot('graph-zoom-kept');

    await api.press('ArrowRight');
    await graph.locator('[data-name=web]:focus').press('Enter');
    await line('name: web').waitFor();
    await editor.palette('View: Close All Editor Groups');
  });

  test('validates a selector as it is typed, and filters by it', async () => {
    const message = page.locator('.quick-input-message');
    await editor.palette('Helmfile: Filter by Selector');
    await input().fill('tier');
    await page.locator('.quick-input-widget .monaco-inputbox.error').waitFor();
    await input().fill('tier=backend tier=data');
    await message.getByText('Matches 2 of 5 releases: postgres, api').waitFor();
    await editor.screenshot('selector-box');
    await input().press('Enter');
    await release('web').waitFor({ state: 'detached' });
    await release('postgres').waitFor();
  });

  test('switches the environment, and groups by a label', async () => {
    await page.locator('.statusbar-item', { hasText: 'dev ·' }).click();
    await choose('staging');
    await release('orders-worker', 'not installed').waitFor();
    await release('api', `not installed, namespace shop${suffix}-staging`).waitFor();
    await editor.palette('Helmfile: Group Releases');
    await choose('Label tier');
    await row('tier=backend, 3 releases').waitFor();
    await editor.screenshot('tree-filtered');
  });

  test('remembers the connection, the environment and the filter', async () => {
    await Promise.all([page.waitForEvent('load'), editor.palette('Developer: Reload Window')]);
    await editor.showView();
    await release('invoices-worker', 'not installed').waitFor();
    expect(await release('web').count()).toBe(0);
    await pane('Releases').getByText('Showing only tier=backend or tier=data').waitFor();
    await editor.palette('Helmfile: Clear Filters');
    await release('mailcatcher', 'not installed, disabled').waitFor();
  });

  test('shows the rendered state, and each cursor reveals its match', async () => {
    await release('orders-worker').click();
    await lens('2 not installed').waitFor();
    await editor.palette('Helmfile: Show Rendered State');
    const [source, rendered] = [0, 1].map((n) => page.locator('.editor-group-container').nth(n));
    await rendered.locator('.view-line', { hasText: 'environments:' }).waitFor();
    await source.locator('.view-line', { hasText: '-worker' }).click({ position: { x: 30, y: 8 } });
    await rendered.locator('.view-line', { hasText: 'orders-worker' }).waitFor();
    await editor.screenshot('rendered-state');

    const highlighted = () =>
      rendered.evaluate((group) => {
        const tops = [
          ...group.querySelectorAll('.view-overlays .cdr[class*=TextEditorDecoration]'),
        ].map((mark) => mark.parentElement.style.top);
        const lines = [...group.querySelectorAll('.view-line')];
        return lines
          .filter(({ style }) => tops.includes(style.top))
          .map((one) => one.textContent.trim());
      });
    await page.keyboard.press('End');
    await page.keyboard.type('\n# one\n# typed', { delay: 30 });
    await expect.poll(highlighted, { timeout: 60_000 }).toContain('#\u00a0typed');
    expect(new Set(await highlighted()).size).toBe(1);
    await editor.screenshot('rendered-state-typing');
    await editor.palette('File: Revert File');

    await rendered.locator('.view-line', { hasText: 'orders-worker' }).click();
    await page.keyboard.press('ControlOrMeta+Home');
    await source.locator('.view-line', { hasText: 'environments:' }).waitFor();
    await editor.palette('View: Close All Editor Groups');
  });

  test('checks the setup', async () => {
    await editor.palette('Helmfile: Check Setup');
    await line('Helmfile setup: all is well').waitFor();
    await line(/✓\shelmfile\s1\./).waitFor();
    await line('Kubernetes v1.').waitFor();
    await editor.screenshot('check-setup');
  });
});

// These use little of the editor's API, and are not worth their time in the oldest one too.
const isOldest = process.env.HELMFILE_TEST_EDITOR === 'oldest';

describe.skipIf(isOldest)('two entry files with long names', () => {
  const name = (end) => `payments-reconciliation-worker-${end}`;
  const state = (region, ...ends) =>
    stringify({
      releases: ends.map((end) => ({
        name: name(end),
        namespace: `${region}${suffix}`,
        chart: '../../chart',
        labels: { tier: 'back' },
        values: [{ password: 'hunter2', secretKey: end === 'eu-3' ? 'not a valid key' : 'valid' }],
      })),
    });
  const isWhole = (target, text) =>
    target.locator('.label-description').evaluate((description, text) => {
      const range = document.createRange();
      range.setStart(description.firstChild, 0);
      range.setEnd(description.firstChild, description.textContent.indexOf(text) + text.length);
      const room = description.closest('.monaco-icon-label-container').getBoundingClientRect();
      return (
        description.textContent.includes(text) && range.getBoundingClientRect().right <= room.right
      );
    }, text);

  test('rows show what differs, and a failed one says why', async () => {
    const files = {
      'clusters/eu/helmfile.yaml': state('eu', 'eu-1', 'eu-2', 'eu-3'),
      'clusters/us/helmfile.yaml': state('us', 'eu-1'),
      'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.14.2\n',
      'chart/templates/map.yaml':
        'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: {{ .Release.Name }} }\ndata: { {{ .Values.secretKey }}: a }\n',
      '.vscode/settings.json': JSON.stringify({
        'helmfileWorkspace.guards.neverDestroy': ['tier=back'],
        'helmfileWorkspace.sync.skipDeps': true,
      }),
    };
    await editor.openFolder(writeFiles(files));
    await editor.showView();
    for (const region of ['us', 'eu']) {
      await inline(row(`clusters/${region}/helmfile.yaml`), 'Sync');
      await press('Sync');
      await ui.toast(region === 'us' ? 'synced.' : 'eu-3 failed').waitFor();
    }
    await editor.palette('Notifications: Clear All Notifications');
    const second = release(name('eu-2'), 'deployed,.*revision 1');
    expect(await second.locator('.label-name').innerText()).toBe('payments…eu-2');
    expect(await isWhole(second, '1.14.2 · r1')).toBe(true);
    expect(await pane('Runs').innerText()).toMatch(/eu: Sync 3 releases[^]*us: Sync payments…eu-1/);
    await editor.palette('Helmfile: Show Dependency Graph');
    await choose('clusters/eu');
    await page
      .frameLocator('iframe.webview')
      .frameLocator('#active-frame')
      .getByText('payments…eu-2')
      .waitFor();
    await inEveryTheme('tree-long-names');

    await release(name('eu-3'), 'failed').locator('.label-name').hover();
    await page
      .locator('.monaco-hover', { hasText: /Helm says: .*is invalid: data\[\*\*\*\]/ })
      .waitFor();
    await editor.screenshot('tree-failed-tooltip');
    // A web view takes the focus when it comes to the front again, which closes a later test's picker.
    await editor.palette('View: Close All Editors');
  });

  test('a guard that refuses a destroy is named first', async () => {
    await inline(release(name('eu-2')), 'Destroy');
    const message = ui.toast('is never destroyed').locator('.notification-list-item-message');
    expect(await message.innerText()).toMatch(/^\S+eu-2 is never destroyed/);
    await editor.screenshot('never-destroy');
  });

  test('Effective Values reveals its secrets for as long as its tab is open', async () => {
    const show = async () => {
      await editor.palette('Helmfile: Show Effective Values');
      await choose('clusters/eu');
      await choose(name('eu-2'));
      await line('********').waitFor();
    };
    await show();
    await ui.titleButton('Reveal Masked Values').click();
    await line('hunter2').waitFor();
    await editor.screenshot('effective-values-revealed');
    await editor.palette('View: Close Editor');
    await show();
    await ui.titleButton('Reveal Masked Values').waitFor();
  });

  test('Explain Selector follows unsaved edits', async () => {
    await editor.palette('Helmfile: Explain Selector');
    await choose('clusters/eu');
    await input().fill('tier=back');
    await page.locator('.quick-input-message', { hasText: 'Matches 3' }).waitFor();
    await input().press('Enter');
    await line(/3\sof\s3\sreleases/).waitFor();
    await editor.palette('View: New Editor Group to the Right');
    await release(name('eu-2')).click();
    await line(/tier:\sback/).click();
    await page.keyboard.press('End');
    await page.keyboard.type('end');
    await line(/2\sof\s3\sreleases/).waitFor();
    await editor.screenshot('explain-selector-follows');
    await editor.palette('File: Revert File');
  });
});

test('marks what only helmfile can tell, and resolves it on request', async () => {
  const state = `releases:
  - name: fixed
    namespace: ${shop}
    chart: repo/app
    version: {{ exec "echo" (list "7.7.7") | trim }}
{{- if eq (exec "echo" (list "yes") | trim) "yes" }}
  - name: maybe
    namespace: ${shop}
    chart: repo/app
{{- end }}
{{- if eq .Environment.Name "elsewhere" }}
  - name: never
{{- end }}
`;
  folder = writeFiles({ 'helmfile.yaml.gotmpl': state });
  await editor.openFolder(folder);
  await editor.showView();
  await release('fixed', 'unknown, version unknown').waitFor();
  await release('maybe', 'unknown, may be present').click();
  const opacity = (text) =>
    line(text)
      .locator('span > span')
      .last()
      .evaluate((span) => getComputedStyle(span).opacity);
  await expect.poll(() => opacity('name: never'), { timeout: 90_000 }).toBe('0.5');
  expect(await opacity('name: maybe')).toBe('1');

  await editor.palette('Helmfile: Resolve with helmfile');
  await editor.dialog.getByText('This runs the workspace’s commands').waitFor();
  await editor.screenshot('resolve');
  await press('Run helmfile');
  await release('fixed', 'unknown, namespace .*chart version 7.7.7').waitFor();
  await release('maybe', 'unknown, namespace').waitFor();
});

test('the tree comes back after the server has crashed', async () => {
  const server = join(editor.extensionsFolder, '.*helmfile-ls.js');
  const { stdout } = await execa('pgrep', ['-n', '-f', server]);
  process.kill(Number(stdout), 'SIGKILL');
  writeFiles({ 'helmfile.yaml.gotmpl': 'releases: [{name: reborn, chart: repo/app}]\n' }, folder);
  await release('reborn', 'unknown').waitFor();
});

test('draws a hundred releases, and takes their names as text', async () => {
  const releases = Array.from({ length: 100 }, (_, index) => ({
    name: index === 99 ? '<img src=x>' : `service-${index}`,
    chart: 'repo/app',
    needs:
      index < 4 || index > 79
        ? []
        : [...new Set([index % 4, index >> 2])].map((n) => `service-${n}`),
  }));
  writeFiles({ 'helmfile.yaml.gotmpl': stringify({ releases }) }, folder);
  await release('service-0').waitFor();
  await editor.palette('Helmfile: Show Dependency Graph');
  const graph = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  await graph.getByText('<img src=x>').waitFor();
  expect(await graph.locator('.release').count()).toBe(100);
  await graph.locator('[data-name=service-5]').focus();
  await editor.screenshot('graph-hundred');
});
