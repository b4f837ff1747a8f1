// Upgrade Chart, between the real server and a real repository. The real helmfile judges the edits.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { previewOf, summaryOf } from '../../../client/src/preview/upgrade';
import { serveChartRepository } from '../../rig/chart-repository';
import { writeFiles } from '../../rig/files';
import { helmfile, helmfileLs, isolatedEnv } from '../../rig/helmfile';
import { startClient } from '../../unit/lsp/client';

const chart = (values: string, port: string, more = {}) =>
  writeFiles({
    'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 0.0.0\n',
    'values.yaml': values,
    'templates/labels.yaml':
      'apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a\n  labels:\n    helm.sh/chart: app-{{ .Chart.Version }}\n',
    'templates/pod.yaml': `apiVersion: v1
kind: Pod
metadata:
  name: a
  annotations:
    checksum/labels: {{ include (print .Template.BasePath "/labels.yaml") . | sha256sum }}
spec: {image: {{ .Values.image }}, size: {{ .Values.size }}, port: {{ ${port} }}}
`,
    ...more,
  });

let repository: Awaited<ReturnType<typeof serveChartRepository>>;
let env: Awaited<ReturnType<typeof isolatedEnv>>;
const repositories = () => `repositories:\n  - {name: acme, url: "${repository.url}"}\n`;

beforeAll(async () => {
  [repository, env] = await Promise.all([serveChartRepository(), isolatedEnv()]);
  await repository.publish(
    chart('image: a\nsize: 1\nport: 80\nold: 1\n', '.Values.port'),
    '1.0.0',
    '1.1.0',
  );
  const crds = { 'crds/a.yaml': 'kind: CustomResourceDefinition\n' };
  await repository.publish(
    chart('image: b\nsize: 2\nservice: {port: 80}\n', '.Values.service.port', crds),
    '2.0.0',
  );
  const releases = ['1.0.0', '1.1.0', '2.0.0'].map(
    (version, index) => `  - {name: r${index}, chart: acme/app, version: ${version}}\n`,
  );
  const cwd = writeFiles({ 'helmfile.yaml': `${repositories()}releases:\n${releases.join('')}` });
  expect((await helmfileLs(['fetch'], { cwd, env })).exitCode).toBe(0);
});
afterAll(() => repository?.stop());

/** Asks about the release `web`, in the environment `dev` if the files have one. */
async function upgrade(state: string, files: Record<string, string>, version: string) {
  const environments =
    'environments:\n  dev: {values: [dev.yaml]}\n  prod: {values: [prod.yaml]}\n---\n';
  const environment = 'dev.yaml' in files ? 'dev' : 'default';
  const folder = writeFiles({
    'helmfile.yaml.gotmpl': (environment === 'dev' ? environments : '') + repositories() + state,
    ...files,
  });
  const server = await startClient(folder, { env });
  onTestFinished(() => server.stop());
  const entry = join(folder, 'helmfile.yaml.gotmpl');
  const { releases } = await server.request('helmfile/deployment', { entry, environment });
  const release = releases.find(({ name }) => name === 'web').key;
  const answer = await server.request('helmfile/upgrade', { entry, environment, release, version });
  return {
    ...answer,
    answer,
    folder,
    /** Makes the edits, and gives the versions that helmfile then lists. */
    async applied() {
      for (const { file, range, text } of [answer.edit, answer.lockEdit].filter(Boolean)) {
        const document = TextDocument.create('', '', 0, readFileSync(file, 'utf8'));
        writeFileSync(file, TextDocument.applyEdits(document, [{ range, newText: text }]));
      }
      const { stdout, stderr } = await helmfile(['-e', environment, 'template', '--skip-deps'], {
        cwd: folder,
        env,
      });
      expect(stdout, stderr).not.toBe('');
      return [...stdout.matchAll(/chart: app-(\S+)/g)].map(([, found]) => found).sort();
    },
  };
}

const web = (version: string, more = '') =>
  `releases:\n  - name: web\n    chart: acme/app\n${version && `    version: ${version}\n`}${more}`;
const api = (version: string) => `  - {name: api, chart: acme/app, version: ${version}}\n`;

test.each([
  [
    'the release itself',
    web('"1.0.0"', api('1.0.0')),
    {},
    'helmfile.yaml.gotmpl',
    [],
    ['1.0.0', '2.0.0'],
  ],
  [
    'one environment',
    web('{{ .Values.v }}'),
    { 'dev.yaml': '# Since 1.0.0\r\nother: 1.0.0\r\nv: 1.0.0\r\n', 'prod.yaml': 'v: 1.0.0' },
    'dev.yaml',
    [],
    ['2.0.0'],
  ],
  [
    'a default',
    web('{{ .Values | get "v" "1.0.0" }}'),
    { 'dev.yaml': '', 'prod.yaml': '' },
    'helmfile.yaml.gotmpl',
    ['web in prod'],
    ['2.0.0'],
  ],
  [
    'a file that a template reads',
    web('~{{ readFile "v.txt" }}', api('{{ readFile "v.txt" | trim }}')),
    { 'v.txt': '1.0.0\n' },
    'v.txt',
    ['api in default'],
    ['2.0.0', '2.0.0'],
  ],
])(
  'the edit is where the version comes from: %s',
  async (_, state, files, file, others, versions) => {
    const result = await upgrade(state, files, '2.0.0');
    expect([relative(result.folder, result.edit.file), result.others]).toEqual([file, others]);
    expect(await result.applied()).toEqual(versions);
  },
);

test('a range stays one only if it then comes to the chosen version, and a release without a version gets one', async () => {
  expect((await upgrade(web('^1.0.0'), {}, '2.0.0')).edit.text).toBe('^2.0.0');
  expect((await upgrade(web('^2.0.0'), {}, '1.0.0')).edit.text).toBe('1.0.0');
  expect(await (await upgrade(web(''), {}, '1.1.0')).applied()).toEqual(['1.1.0']);
});

test('right after the start, it names the release of an entry that the search has yet to find', async () => {
  const others = Array.from({ length: 20_000 }, (_, at) => [
    `z/${at % 300}/${at}.yaml`,
    'kind: Pod',
  ]);
  const reading = (path: string) => web(`{{ readFile "${path}" }}`);
  const files = {
    ...Object.fromEntries(others),
    'v.txt': '1.0.0',
    'z/deep/down/shop.yaml.gotmpl': repositories() + reading('../../../v.txt'),
  };
  expect((await upgrade(reading('v.txt'), files, '2.0.0')).others).toHaveLength(1);
});

test('a version that no text sets gets no edit', async () => {
  expect((await upgrade(web('{{ list 1 0 0 | join "." }}'), {}, '2.0.0')).edit).toBeUndefined();
});

test.each([
  ['a pinned version', web('1.0.0'), '2.0.0', true, ['2.0.0']],
  ['a range that has the version', web('^1.0.0'), '1.1.0', false, ['1.1.0']],
  [
    'a version that another release keeps',
    web('1.0.0', api('1.0.0')),
    '2.0.0',
    true,
    ['1.0.0', '2.0.0'],
  ],
])('the lock file follows: %s', async (_, state, version, isEdited, versions) => {
  const lock = `version: 1.5.2\ndependencies:\n- name: app\n  repository: ${repository.url}\n  version: 1.0.0\ndigest: sha256:0\n`;
  const result = await upgrade(state, { 'helmfile.lock': lock }, version);
  expect([result.edit !== undefined, result.others]).toEqual([isEdited, []]);
  expect(await result.applied()).toEqual(versions);
});

test('it tells which values lose their effect, which defaults change and which objects differ', async () => {
  const state = web('1.0.0', '    values: [web.yaml]\n');
  const files = { 'web.yaml': 'size: 5\nport: 81\nold: 2\nnever: 1\n' };
  const { answer, folder } = await upgrade(state, files, '2.0.0');
  const preview = previewOf(answer, 'default');
  expect(preview.defaults).toEqual([{ image: 'a' }, { image: 'b', service: { port: 80 } }]);
  expect(preview.changes.map(({ after }) => after.spec)).toEqual([
    { image: 'b', size: 5, port: 80 },
  ]);
  expect(summaryOf(answer, preview, (file) => relative(folder, file)))
    .toBe(`1 value of yours will have no effect:
- port (web.yaml:2). It may be service.port now.

Defaults that you have not set change, as shown below.
Objects: 1 changed, apart from version labels and checksums.
Its crds/ folder changes, and Helm does not upgrade those.

Apply Upgrade edits helmfile.yaml.gotmpl:6.
`);
  expect(previewOf((await upgrade(state, files, '1.1.0')).answer, 'default')).toMatchObject({
    defaults: undefined,
    changes: [],
  });
});
