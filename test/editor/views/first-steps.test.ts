import { createVSIX } from '@vscode/vsce';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startEditor } from '../../rig/editor';
import { tempFolder, writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { waitFor } from '../../rig/processes';
import { uiOf } from './ui';

let editor, page, folder, tools;
const { pane, release, line, input } = uiOf(() => editor);
const step = (hasText) => page.locator('.getting-started-step', { hasText });

/** Another extension, which wins helmfile's files for a language of its own. */
async function claimingExtension() {
  const filenames = ['helmfile.yaml', 'helmfile.yaml.gotmpl'];
  const manifest = {
    ...{ name: 'claimer', publisher: 'test', version: '1.0.0', engines: { vscode: '^1.99.0' } },
    contributes: { languages: [{ id: 'claimed', aliases: ['Claimed'], filenames }] },
  };
  const cwd = writeFiles({ 'package.json': JSON.stringify(manifest), '.vscodeignore': '' });
  const packagePath = join(tempFolder(), 'claimer.vsix');
  const lenient = { allowMissingRepository: true, skipLicense: true, dependencies: false };
  await createVSIX({ cwd, packagePath, ...lenient });
  return packagePath;
}

beforeAll(async () => {
  folder = writeFiles({ charts: '' });
  // It leaves a mark when it is run.
  tools = writeFiles({ helmfile: '#!/bin/sh\n: > "$0.ran"\necho helmfile version v1.5.2\n' });
  chmodSync(join(tools, 'helmfile'), 0o755);
  editor = await startEditor({
    folder,
    trusted: false,
    theme: 'light',
    extensions: [await claimingExtension()],
    settings: {
      'helmfileWorkspace.helmfilePath': join(tools, 'helmfile'),
      'workbench.editor.useModal': 'off',
      'files.associations': { 'helmfile.yaml.gotmpl': 'claimed' },
    },
  });
  page = editor.page;
});

afterAll(() => editor?.stop());

test('the first click in a fresh profile opens our walkthrough', async () => {
  await editor.showView();
  await pane('Releases').getByText('walkthrough', { exact: true }).click();
  await step('Pick an environment').waitFor();
  // The editor hides a step's page in a narrow window.
  const media = page.frameLocator('iframe.webview').frameLocator('#active-frame');
  await media.locator('h1', { hasText: 'Check the tools' }).waitFor({ state: 'attached' });
  await editor.screenshot('walkthrough');
});

test('an empty workspace offers a new helmfile, which helmfile can render', async () => {
  await pane('Releases').getByText('This workspace has no helmfile.yaml').waitFor();
  await editor.screenshot('welcome-empty');
  await pane('Releases').getByRole('button', { name: 'New Helmfile' }).click();
  await page.locator('.quick-input-message', { hasText: 'charts is not a folder' }).waitFor();
  await editor.screenshot('new-helmfile-obstacle');
  await input().press('Enter');
  await release('hello', 'unknown, namespace hello-dev').waitFor();

  const { stdout } = await helmfile(['--environment=staging', 'template'], {
    cwd: join(folder, 'hello'),
  });
  expect(stdout).toContain('greeting: "Hello from staging"');
});

test('a file that another extension claims is still checked, and only once', async () => {
  await page.locator('.statusbar-item', { hasText: 'Claimed' }).waitFor();
  await line('./charts/hello').click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('\n');
  await page.keyboard.insertText('wiat: true');
  await page.locator('.monaco-editor .squiggly-error').first().waitFor();
  await page.locator('.statusbar-item [aria-label="Errors: 1"]').waitFor();
  await editor.palette('File: Revert File');
});

test('Restricted Mode says so and runs nothing, until trust is granted', async () => {
  await pane('Setup').getByText('In Restricted Mode').waitFor();
  await editor.screenshot('welcome-restricted');
  expect(existsSync(join(tools, 'helmfile.ran'))).toBe(false);

  await pane('Setup').getByRole('button', { name: 'Manage Workspace Trust' }).click();
  await page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await waitFor(
    'helmfile to be asked its version',
    () => existsSync(join(tools, 'helmfile.ran')),
    60,
  );
  await pane('Setup').waitFor({ state: 'detached' });
});

test('without helmfile or a kubeconfig, the tree still works and says what is missing', async () => {
  rmSync(join(tools, 'helmfile'));
  await editor.palette('Helmfile: Check Setup');
  await line('/helmfile was not found').waitFor();
  await pane('Setup').getByText('helmfile was not found').waitFor();
  await editor.palette('Helmfile: Connect');
  await editor.row(/^No cluster/).waitFor();
  await release('hello', 'unknown').waitFor();
  await editor.screenshot('welcome-no-helmfile');
});

test('a sync that never starts does not tick its step of the walkthrough', async () => {
  await editor.palette('Helmfile: Open Walkthrough');
  await step('Open or create').locator('.codicon.complete').waitFor();
  await editor.palette('Helmfile: Sync');
  await page.getByPlaceholder('Choose releases').press('Escape');
  await input().waitFor({ state: 'hidden' });
  expect(await step('read the plan').locator('.codicon').first().getAttribute('class')).not.toMatch(
    /\bcomplete\b/,
  );
  await editor.screenshot('walkthrough-no-sync');
});

test('the step for the environment is ticked only once one is picked', async () => {
  const tick = step('Pick an environment').locator('.codicon.complete');
  const choice = page.locator('.quick-input-list .monaco-list-row', { hasText: 'staging' });
  await editor.palette('Helmfile: Select Environment');
  await choice.waitFor();
  await page.keyboard.press('Escape');
  await input().waitFor({ state: 'hidden' });
  await editor.palette('Helmfile: Select Environment');
  await choice.waitFor();
  expect(await tick.count()).toBe(0);
  await choice.click();
  await tick.waitFor({ state: 'attached' });
});
