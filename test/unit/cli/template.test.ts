import { execa } from 'execa';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { tarOf } from '../../fuzz/archives';
import { writeFiles } from '../../rig/files';
import { helmfileLs } from '../../rig/helmfile';

const manifest = 'apiVersion: v2\nname: app\nversion: 1.0.0\n';
const chart = {
  'chart/Chart.yaml': manifest,
  'chart/values.schema.json': '{"properties": {"word": {"enum": ["plain"]}}}',
  'chart/templates/a.yaml':
    'name: {{ .Release.Name }}\nword: {{ required "Give a word" .Values.word }}\n',
};
const release = (name: string, fields = {}) => ({
  name,
  chart: './chart',
  values: [{ word: 'plain' }],
  ...fields,
});
const folderWith = (releases: object[], files = {}) =>
  writeFiles({ ...chart, 'helmfile.yaml': stringify({ releases }), ...files });
const template = (cwd: string, ...args: string[]) => helmfileLs(['template', ...args], { cwd });
const printed = (name: string, word = 'plain') =>
  `---\n# Source: app/templates/a.yaml\nname: ${name}\nword: ${word}\n\n`;

test('it prints the selected releases that are installed, each after its needs', async () => {
  const cwd = folderWith([
    release('web', { needs: ['db'] }),
    release('db'),
    release('gone', { installed: false }),
  ]);
  expect(await template(cwd)).toEqual({
    exitCode: 0,
    stdout: printed('db') + printed('web'),
    stderr: '',
  });
  expect((await template(cwd, '-l', 'name=web')).stdout).toBe(printed('web'));
  expect((await template(cwd, '-l', 'name=other')).exitCode).toBe(3);
});

test.each(['absent', 'db'])(
  'a need of %s that cannot be met fails every release of its file',
  async (need) => {
    const cwd = folderWith([release('db', { needs: [need] }), release('web')]);
    expect(await template(cwd, '-l', 'name=web')).toEqual({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringMatching(/undefined-need|need-cycle/),
    });
  },
);

test('a secret is unknown, fails no schema, and a patch is said to be left out', async () => {
  const fields = { values: [{ word: 'ref+vault://path#/word' }], jsonPatches: [{}] };
  expect(await template(folderWith([release('web', fields)]))).toEqual({
    exitCode: 0,
    stdout: printed('web', '<unknown>'),
    stderr: 'web: Its objects are shown without its jsonPatches.\n',
  });
});

test.each([
  [{ values: [] }, 1, /^bad: app\/templates\/a.yaml:2: Give a word$/m],
  [{ values: ['absent.yaml'] }, 1, /absent.yaml.*\[missing-file\]/],
  [{ chart: './absent' }, 1, /There is no chart at/],
  [{ name: 'Bad_Name' }, 1, /takes only a name of/],
  [{ chart: 'repo/app' }, 4, /left out, since Helm has not fetched/],
  [
    { chart: 'oci://registry.test/app', version: '1.0.0' },
    4,
    /has not pulled oci:\/\/registry.test\/app 1.0.0/,
  ],
  [{ chart: './chart/templates' }, 4, /folder of manifests/],
])(
  'a release with %j makes it exit with %i, and the others are printed',
  async (fields, exitCode, said) => {
    expect(await template(folderWith([release('bad', fields), release('web')]))).toEqual({
      exitCode,
      stdout: printed('web'),
      stderr: expect.stringMatching(said),
    });
  },
);

function archiveOf(files: Record<string, string | Buffer>): Buffer {
  const entries = Object.entries({ 'app/Chart.yaml': manifest, ...files });
  return gzipSync(tarOf(entries.map(([path, text]) => ({ path, text }))), { level: 1 });
}

const nested = (depth: number): Buffer =>
  archiveOf(depth ? { 'app/charts/app.tgz': nested(depth - 1) } : {});
const megabytes = (count: number) => Buffer.alloc(count * 1024 * 1024);

test.each([
  [
    'a path that leaves it',
    () => archiveOf({ 'app/../../x': '' }),
    1,
    /outside of its chart's folder/,
  ],
  ['its end cut off', () => archiveOf({}).subarray(0, 60), 1, /not a whole gzipped tar archive/],
  ['a page in its place', () => Buffer.from('<html>'), 1, /not a whole gzipped tar archive/],
  ['a second compression', () => gzipSync(archiveOf({})), 1, /not a whole gzipped tar archive/],
  [
    'a large file',
    () => archiveOf({ 'app/large': megabytes(6) }),
    4,
    /its file large is larger than 5 MiB/,
  ],
  [
    'too much in all',
    () => Buffer.concat(Array(50).fill(gzipSync(megabytes(4)))),
    4,
    /larger than 100 MiB/,
  ],
  ['no end of subcharts', () => nested(25), 4, /nested more than 20 deep/],
])('an archive with %s is refused', async (_, make, exitCode, said) => {
  const cwd = folderWith([release('web', { chart: './app.tgz' })], { 'app.tgz': make() });
  expect(await template(cwd)).toMatchObject({ exitCode, stderr: expect.stringMatching(said) });
});

test.skipIf(process.platform === 'win32')(
  'a link in a circle and a pipe end the reading of a folder',
  async () => {
    const [linked, piped] = [folderWith([release('web')]), folderWith([release('web')])];
    symlinkSync('..', join(linked, 'chart/templates/up'));
    await execa('mkfifo', [join(piped, 'chart/pipe')]);
    expect((await template(linked)).stderr).toMatch(/leads in a circle/);
    expect((await template(piped)).stderr).toMatch(/pipe is no file that can be read/);
  },
);

test('a schema that refers to itself for ever is passed over', async () => {
  const endless = { 'chart/values.schema.json': '{"allOf": [{"$ref": "#"}]}' };
  expect((await template(folderWith([release('web')], endless))).stdout).toBe(printed('web'));
});

test('a template that never ends is given up on', async () => {
  const endless = {
    'chart/templates/a.yaml': '{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}',
  };
  expect(await template(folderWith([release('web')], endless))).toMatchObject({
    exitCode: 4,
    stderr: expect.stringMatching(/a.yaml:1 does more work than/),
  });
});

test("check links to a chart's line in its archive, under the Helm that it is told of", async () => {
  const archive = archiveOf({ 'app/templates/a.yaml': 'a: b\nc: {{ mustToYaml 1 }}\n' });
  const cwd = folderWith([release('web', { chart: './app.tgz', values: [] })], {
    'app.tgz': archive,
  });
  expect((await helmfileLs(['check'], { cwd })).exitCode).toBe(0);
  expect(await helmfileLs(['check', '--helm-version=3.19'], { cwd })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('app.tgz/templates/a.yaml:2:7'),
  });
});
