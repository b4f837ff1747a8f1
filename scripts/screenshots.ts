// Remakes the README's pictures from the packaged extension, a real editor and a real cluster.
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startCluster } from '../test/rig/cluster';
import { startEditor } from '../test/rig/editor';
import { copyExample, root, writeFiles } from '../test/rig/files';
import { helmfile, isolatedEnv } from '../test/rig/helmfile';

const cluster = await startCluster({ exclusive: true });
const env = await isolatedEnv({ kubeconfig: cluster.kubeconfig });
const folder = copyExample();
const synced = await helmfile(['-e', 'dev', '-l', 'tier!=tools', 'sync'], { cwd: folder, env });
if (synced.exitCode !== 0) throw new Error(synced.stderr);

const settings = {
  'helmfileWorkspace.cluster.autoConnect': true,
  'editor.stickyScroll.enabled': false,
};
const editor = await startEditor({ folder, env, settings });
const { page } = editor;
await editor.showView();
await editor.row(/^web, deployed/).waitFor();
await widenSideBar();

await editor.row(/^postgres, deployed/).hover();
await editor
  .row(/^postgres, deployed/)
  .getByRole('button', { name: 'Destroy' })
  .click();
await editor.dialog.waitFor();
await save('destroy');
await page.keyboard.press('Escape');

const restore = edit('environments/dev.yaml', 'mailcatcher:', 'tag: 2.5.0\nmailcatcher:');
await editor.palette('Helmfile: Preview Changes');
await page.locator('.quick-input-list .monaco-list-row', { hasText: 'All releases' }).click();
await page.locator('.view-line', { hasText: 'api:2.5.0' }).first().waitFor();
await save('preview');
restore();
await editor.palette('View: Close All Editors');
await editor.palette('Notifications: Clear All Notifications');

edit('helmfile.yaml.gotmpl', 'data-{{ .Environment.Name }}/postgres', 'postgres');
await editor.row(/^api, deployed/).click();
await page.locator('.squiggly-error').first().hover({ force: true });
await page.locator('.monaco-hover', { hasText: 'Quick Fix...', hasNotText: 'Loading' }).waitFor();
await save('editing');

await editor.palette('View: Close All Editors');
await editor.palette('View: Close Primary Side Bar');
edit('helmfile.yaml.gotmpl', '- postgres', '- data-{{ .Environment.Name }}/postgres');
// The mistake goes last, below blank lines, so that its message hides nothing.
edit('values/service.yaml.gotmpl', 'replicas: {{ .Values.replicas }}\n', '');
edit('values/service.yaml.gotmpl', 'Environment.Name }}\n', `$&${'\n'.repeat(5)}replica: 3\n`);
await editor.openFile('values/service.yaml.gotmpl');
await page.locator('.editor-actions').getByRole('button', { name: 'Show Live Manifests' }).click();
await page.locator('.quick-input-list .monaco-list-row', { hasText: 'api' }).first().click();
await page
  .locator('.view-line', { hasText: /kind:\sService/ })
  .first()
  .waitFor();
await page
  .locator('.view-line', { hasText: 'tag:' })
  .first()
  .click({ position: { x: 30, y: 5 } });
await page.locator('[class*=TextEditorDecorationType]').first().waitFor();
// The lens moves the lines down when it comes.
await page.locator('.codelens-decoration', { hasText: 'Read by' }).waitFor();
const squiggle = await page.locator('.squiggly-warning').first().boundingBox();
if (!squiggle) throw new Error('The warning is not showing.');
await page.mouse.move(squiggle.x + 20, squiggle.y + 8, { steps: 5 });
await page.locator('.monaco-hover', { hasText: 'Quick Fix...', hasNotText: 'Loading' }).waitFor();
await save('chart');

await editor.stop();
await cluster.stop();

async function widenSideBar(): Promise<void> {
  const bar = await page.locator('.part.sidebar').boundingBox();
  if (!bar) throw new Error('The side bar is not showing.');
  await page.mouse.move(bar.x + bar.width, 400);
  await page.mouse.down();
  await page.mouse.move(bar.x + bar.width + 110, 400);
  await page.mouse.up();
}

/** Returns a function that undoes the edit. */
function edit(path: string, from: string, to: string): () => void {
  const text = readFileSync(join(folder, path), 'utf8');
  writeFiles({ [path]: text.replace(from, to) }, folder);
  return () => void writeFiles({ [path]: text }, folder);
}

async function save(name: string): Promise<void> {
  mkdirSync(join(root, 'docs/images'), { recursive: true });
  copyFileSync(await editor.screenshot(name), join(root, 'docs/images', `${name}.png`));
  console.log(`Wrote docs/images/${name}.png`);
}
