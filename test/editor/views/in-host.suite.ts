import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { commands, extensions, languages, Range, Uri, window, workspace } from 'vscode';

const extension = extensions.getExtension('helmfile-workspace.helmfile-workspace');
const file = Uri.joinPath(workspace.workspaceFolders[0].uri, 'helmfile.yaml.gotmpl');
const state = `environments:
  dev:
    values: [{size: small}]
  prod:
    values: [{size: large}]
---
releases:
  - name: web
    chart: oci://registry.example.com/app
    labels: {tier: front}
    values:
      - size: {{ .Values.size }}
        target: {{ .Namespace | quote }}
{{- range list "a" "b" }}
  - name: worker-{{ . }}
    chart: oci://registry.example.com/app
{{- end }}
`;

const run = (name, ...args) => commands.executeCommand(`helmfileWorkspace.${name}`, ...args);
const setting = (name, value) =>
  workspace.getConfiguration('helmfileWorkspace').update(name, value);
const codes = () =>
  languages
    .getDiagnostics(file)
    .map(({ code }) => code.value ?? code)
    .filter((code) => code !== 'chart-not-fetched');
const shown = (title) =>
  workspace.textDocuments.find(({ uri }) => uri.path.includes(title))?.getText() ?? '';

async function lenses() {
  const found = await commands.executeCommand('vscode.executeCodeLensProvider', file);
  return found.map(({ range, command }) => `${range.start.line} ${command.title}`);
}

async function eventually(check) {
  for (const deadline = Date.now() + 90_000; ; await sleep(100)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

async function write(text) {
  const editor = await window.showTextDocument(file, { viewColumn: 1 });
  await editor.edit((edit) => edit.replace(new Range(0, 0, 999, 0), text));
}

describe('the extension', () => {
  it('stays asleep in a workspace without a state file, and wakes for one', async () => {
    await window.showTextDocument(Uri.joinPath(file, '../.github/workflows/helmfile-ci.yml'));
    assert.equal(extension.isActive, false);
    writeFileSync(file.fsPath, state);
    await window.showTextDocument(file);
    await eventually(() => assert.equal(extension.isActive, true));
  });

  it('registers every command that it declares', async () => {
    const registered = new Set(await commands.getCommands());
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((command) => !registered.has(command)),
      [],
    );
  });

  it('puts a code lens on each release, and one on all that a loop makes', async () => {
    const expected = [
      ...['7 dev: connect for status', '7 Sync', '7 Destroy'],
      ...['14 dev: connect for status', '14 Sync 2', '14 Destroy 2'],
    ];
    await eventually(async () => assert.deepEqual(await lenses(), expected));
    await write(`# One line more.\n${state}`);
    assert.equal((await lenses())[2], '8 Destroy');
  });

  it('keeps the rendered state in step with edits, the environment and the settings', async () => {
    await run('showRenderedState');
    assert.match(shown('(rendered)'), /- size: small/);
    await write(state.replace('"b"', '"unsaved"'));
    await eventually(() => assert.match(shown('(rendered)'), /worker-unsaved/));
    await run('selectEnvironment', { environment: 'prod' });
    await eventually(() => assert.match(shown('(rendered)'), /- size: large/));
    const options = { namespace: 'given', stateValuesSet: ['size=huge'] };
    await setting('entries', { 'helmfile.yaml.gotmpl': options });
    await eventually(() => assert.match(shown('(rendered)'), /size: huge\s+target: "given"/));
  });

  it('explains a selector, and shows effective values', async () => {
    await run('explainSelector', { selectors: ['tier=front'] });
    assert.match(shown('(selector)'), /web[^]*worker-a/);
    await run('showEffectiveValues', { selectors: ['name=web'] });
    assert.match(shown('web values (prod)'), /size: huge\s+#.*helmfile\.yaml\.gotmpl/);
  });

  it('passes the severity of rules on', async () => {
    await write(state.replace('labels:', 'lables:'));
    await eventually(() => assert.deepEqual(codes(), ['unknown-key']));
    await setting('rules', { 'unknown-key': 'off' });
    await eventually(() => assert.deepEqual(codes(), []));
    await write(state);
  });

  it('starts a crashed server again, and the releases come back as they were picked', async () => {
    const children = ['-P', String(process.pid), '-f', 'helmfile-ls.js'];
    const server = () => Number(execFileSync('pgrep', children, { encoding: 'utf8' }));
    const crashed = server();
    process.kill(crashed, 'SIGKILL');
    await eventually(() => assert.notEqual(server(), crashed));
    await write(state.replace('"b"', '"b" "c"'));
    await eventually(async () =>
      assert.deepEqual((await lenses()).slice(3, 5), ['14 prod: connect for status', '14 Sync 3']),
    );
  });
});
