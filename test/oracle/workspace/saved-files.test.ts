import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { helmfile, helmfileLs } from '../../rig/helmfile';
import { helmfileVersion, isPinnedHelmfile } from '../../rig/tools';

const release =
  'releases:\n  - name: a\n    chart: r/c\n    labels:\n      note: 🚀é\n    version: 1.0.0\n';
const parts = (file) =>
  `values: [${file}]\n---\n${release.replace('1.0.0', '{{ .Values.version }}')}`;
const crlf = (text) => text.replaceAll('\n', '\r\n');
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const latin1 = (text) => Buffer.from(text, 'latin1');
const plain = (content) => ({ 'helmfile.yaml': content });
const values = (content) => ({ 'helmfile.yaml.gotmpl': parts('v.yaml'), 'v.yaml': content });

/** `cause` is what our message must say, where helmfile refuses the files. */
const cases: [name: string, files: Record<string, string | Buffer>, cause?: RegExp][] = [
  ['CRLF', plain(crlf(release))],
  [
    'CRLF in parts and values',
    { 'helmfile.yaml.gotmpl': crlf(parts('v.yaml')), 'v.yaml': crlf('version: 2\n') },
  ],
  ['CR alone', plain(release.replaceAll('\n', '\r'))],
  ['no final newline', plain(release.trimEnd())],
  ['tabs after values', plain(release.replaceAll('\n    ', '\t\n    '))],
  ['tabs as indentation', plain(release.replaceAll('    ', '\t')), /tab/],
  ['a byte-order mark before a comment', plain(`\uFEFF# a\n${release}`)],
  ['a byte-order mark before the first of two keys', plain(`\uFEFFhelmDefaults: {}\n${release}`)],
  ['a byte-order mark before the only key', plain(`\uFEFF${release}`), /byte-order mark/],
  ['a byte-order mark in values', values('\uFEFFversion: 2\n')],
  ['UTF-16', plain(utf16(release)), /UTF-16/],
  ['UTF-16, big-endian', plain(utf16(release).swap16()), /UTF-16/],
  ['UTF-16 with no mark', plain(Buffer.from(release, 'utf16le')), /UTF-16/],
  ['UTF-16 values', values(utf16(crlf('version: é2\n')))],
  ['Latin-1 in a comment', plain(latin1(`# café\n${release.replace('🚀é', 'a')}`)), /UTF-8/],
  ['Latin-1 values', values(latin1('version: café\n')), /UTF-8/],
  [
    'spaces and non-ASCII in paths',
    {
      'helmfile.yaml.gotmpl': parts('"mes valeurs/été 🌞.yaml"'),
      'mes valeurs/été 🌞.yaml': 'version: 2\n',
    },
  ],
  [
    'backslashes in a path',
    { 'helmfile.yaml.gotmpl': parts('a\\v.yaml'), 'a/v.yaml': 'version: 2\n' },
    /backslash/,
  ],
];

/** Versions differ in whether they pad the last column of a table. We do as the pinned one. */
const unpadded = (text: string) => (isPinnedHelmfile ? text : text.replace(/[ \t]+$/gm, ''));

async function compare(cwd: string, ...more: string[]) {
  const args = ['list', '--skip-charts', ...more];
  const [theirs, ours] = await Promise.all([
    helmfile(args, { cwd }),
    helmfileLs([...args, `--helmfile-version=${helmfileVersion}`], { cwd }),
  ]);
  expect([ours.exitCode, unpadded(ours.stdout)], theirs.stderr + ours.stderr).toEqual([
    theirs.exitCode,
    unpadded(theirs.stdout),
  ]);
  return ours;
}

test.concurrent.each(cases)('%s', async (_, files, cause) => {
  const { exitCode, stderr } = await compare(writeFiles(files), '--output', 'json');
  expect([exitCode, stderr]).toEqual(cause ? [1, expect.stringMatching(cause)] : [0, '']);
});

test('the table is laid out as helmfile does it', async () => {
  const text = `${release}  - {name: a-longer-name, namespace: n, chart: r/d, installed: false}\n`;
  expect((await compare(writeFiles(plain(text)))).exitCode).toBe(0);
});

test('paths in a linked file start from the link, and .. is taken off as text', async () => {
  const folder = writeFiles({
    'shared/state.yaml.gotmpl': parts('v.yaml'),
    'shared/v.yaml': 'version: beside-the-target\n',
    'prod/v.yaml': 'version: beside-the-link\n',
    'prod/helmfile.yaml':
      'helmfiles: [linked.yaml.gotmpl, folder/state.yaml.gotmpl, folder/../linked.yaml.gotmpl]\n',
  });
  symlinkSync('../shared/state.yaml.gotmpl', join(folder, 'prod/linked.yaml.gotmpl'));
  symlinkSync('../shared', join(folder, 'prod/folder'));
  const { stdout } = await compare(join(folder, 'prod'), '--output', 'json');
  expect(JSON.parse(stdout)).toHaveLength(3);
});

test("a linked folder's parent is the one that helmfile sees", async () => {
  const folder = writeFiles({
    'far/app/helmfile.yaml.gotmpl': parts('../v.yaml'),
    'far/v.yaml': 'version: above-the-target\n',
    'v.yaml': 'version: above-the-link\n',
  });
  symlinkSync('far/app', join(folder, 'app'));
  expect(
    (await compare(folder, '-f', 'app/helmfile.yaml.gotmpl', '--output', 'json')).exitCode,
  ).toBe(0);
});
