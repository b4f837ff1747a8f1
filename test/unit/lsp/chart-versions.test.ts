// Charts and their versions, as an editor and `check` see them.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { clientStateOf } from '../../../server/src/lsp/configuration';
import { helmFiles, stateWith } from '../../../server/src/rules/charts/finding/examples';
import { writeFiles } from '../../rig/files';
import { helmfileLs } from '../../rig/helmfile';
import { startClient } from './client';

const FILE = 'helmfile.yaml.gotmpl';
const indexOf = (...versions: string[]) => ({
  '.helm/repository/acme-index.yaml': stringify({
    entries: {
      storefront: versions.map((version) => ({ version, appVersion: `a${version}` })),
      basket: [{ version: '1.0.0' }],
    },
  }),
});

function workspace(text: string) {
  const caches = writeFiles({ ...helmFiles, ...indexOf('1.2.0', '2.0.0-rc.1', '1.10', '1.3.0') });
  const env = { HELM_CONFIG_HOME: join(caches, '.helm'), HELM_CACHE_HOME: join(caches, '.helm') };
  return { cwd: writeFiles({ [FILE]: text }), caches, env };
}

async function start(text: string, initializationOptions = {}) {
  const { cwd, caches, env } = workspace(text);
  const client = await startClient(cwd, { env, initialize: { initializationOptions } });
  onTestFinished(() => client.stop());
  await client.open(FILE);
  const [{ file: entry }] = await client.request('helmfile/entries');
  return { client, caches, entry };
}

test("completion gives a repository's charts, and a chart's versions with the newest first", async () => {
  const { client } = await start(stateWith('acme/storefront', '1.2.0'));
  const completed = async (marked: string) => {
    await client.replace(FILE, marked.replace('$0', ''));
    const items = await client.at('completion', FILE, marked.indexOf('$0'));
    return items.map(({ textEdit }) => textEdit.newText);
  };
  expect(await completed(stateWith('acme/$0', '1.2.0'))).toEqual(['basket', 'storefront']);
  expect(await completed(stateWith('"acme/st$0"', '1.2.0'))).toEqual(['basket', 'storefront']);
  expect(await completed(stateWith('other/$0', '1.2.0'))).toEqual([]);
  const versions = ['"1.10"', '1.3.0', '1.2.0', '2.0.0-rc.1'];
  expect(await completed(stateWith('acme/storefront', '$0'))).toEqual(versions);
  expect(await completed(stateWith('acme/storefront', '"1.$0"'))).toEqual(versions.with(0, '1.10'));
  expect(await completed(stateWith('acme/{{ "storefront" }}', '1$0'))).toEqual(versions);
  expect(await completed(stateWith('./storefront', '$0'))).toEqual([]);
});

test('only our extension gets the fixes that are commands, and a new index is noticed when it asks', async () => {
  const text = stateWith('acme/storefront', '1.2.0');
  const commandsOf = async ({ client }) => {
    await client.diagnostics(FILE, (all) => all.length === 2);
    const range = { start: { line: 0, character: 0 }, end: { line: 9, character: 0 } };
    const actions = await client.at('codeAction', FILE, 0, { range, context: { diagnostics: [] } });
    return actions.flatMap(({ command }) =>
      command ? [[command.command, ...command.arguments]] : [],
    );
  };
  expect(await commandsOf(await start(text))).toEqual([]);

  const ours = await start(text, { settings: {} });
  const { client, entry, caches } = ours;
  const target = { entry, environment: 'default' };
  const [{ key }] = (await client.request('helmfile/deployment', target)).releases;
  expect(await commandsOf(ours)).toEqual([
    ['helmfileWorkspace.fetchCharts'],
    ['helmfileWorkspace.upgradeChart', { kind: 'choice', ...target, keys: [key] }],
  ]);
  expect(await client.request('helmfile/newerVersions', target)).toEqual([[key, '1.10']]);

  writeFiles(indexOf('1.2.0', '4.0.0'), caches);
  await client.request('helmfile/locateCharts', { charts: [] });
  await client.diagnostics(FILE, (all) => all.some(({ message }) => message.includes('4.0.0')));
  expect(await client.request('helmfile/chartVersions', { ...target, release: key })).toEqual([
    { version: '4.0.0', appVersion: 'a4.0.0' },
    { version: '1.2.0', appVersion: 'a1.2.0' },
  ]);
});

test('check prints the hints only when asked, and outdated says where an index is missing', async () => {
  const options = workspace(
    `${stateWith('acme/storefront', '1.2.0')}  - {name: far, chart: oci://example.com/app}\n`,
  );
  const codes = async (...args: string[]) => {
    const { exitCode, stdout } = await helmfileLs(['check', '--output=json', ...args], options);
    return [exitCode, ...JSON.parse(stdout).map(({ code }) => code)];
  };
  expect(await codes('--helm-version=3.19')).toEqual([0]);
  expect(await codes('--rule=newer-version=error')).toEqual([1, 'newer-version']);
  const { exitCode, stdout, stderr } = await helmfileLs(['outdated'], options);
  expect([exitCode, stdout.split('\n')[1].split(/\s+/)]).toEqual([
    0,
    ['web', 'acme/storefront', '1.2.0', '1.10', 'default'],
  ]);
  expect(stderr).toContain('far: It is left out, since Helm has not pulled oci://example.com/app.');
  expect(await helmfileLs(['outdated', '-l', 'name=none'], options)).toMatchObject({ exitCode: 3 });
  expect(await helmfileLs(['fetch', '-e', 'nowhere'], options)).toMatchObject({ exitCode: 2 });
});

test("Helm's version and the clusters are read from any editor's settings, as far as they make sense", () => {
  const clusters = {
    '': { kubeVersion: '1.34.3-eks', apiVersions: ['apps/v1', 7] },
    prod: { kubeVersion: 'latest' },
    dev: null,
  };
  const state = clientStateOf({ helmVersion: 'v3.19', clusters });
  expect(state.helmVersion).toBe('3.19.0');
  expect(state.clusters).toEqual({ '': { kubeVersion: 'v1.34.3-eks', apiVersions: ['apps/v1'] } });
  expect(clientStateOf({ helmVersion: 'newest' }).helmVersion).toBeUndefined();
});
