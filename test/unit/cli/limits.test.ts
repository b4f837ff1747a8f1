import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../rig/files';
import { helmfileLs } from '../../rig/helmfile';
import { state } from '../service/harness';
import { hostile } from './hostile';

const env = { NODE_OPTIONS: '--max-old-space-size=512' };

/** Checks each case in a folder of its own, in one process, beside a file with an ordinary typo. */
async function codesOf(cases, prepare = (folder: string) => void folder) {
  const cwd = writeFiles({ 'zz-sound/helmfile.yaml': state('a', '    wiat: true\n') });
  for (const [name, files] of Object.entries(cases)) writeFiles(files, join(cwd, name));
  prepare(cwd);
  const { exitCode, stdout, stderr } = await helmfileLs(['check', '--output', 'json'], {
    cwd,
    env,
  });
  expect([exitCode, stderr]).toEqual([1, '']);
  const codes = {};
  for (const { file, code } of JSON.parse(stdout)) {
    const [name] = file.split('/');
    codes[name] = [...new Set([...(codes[name] ?? []), code])];
  }
  const { 'zz-sound': sound, ...rest } = codes;
  expect(sound).toEqual(['unknown-key']);
  return rest;
}

test('each limit gives one kind of diagnostic under a 512 MB heap, and spoils no other file', async () => {
  const cases = Object.entries(hostile);
  expect(
    await codesOf(Object.fromEntries(cases.map(([name, { files }]) => [name, files]))),
  ).toEqual(
    Object.fromEntries(cases.flatMap(([name, { code }]) => (code ? [[name, [code]]] : []))),
  );
});

test.runIf(process.platform !== 'win32')(
  'devices, pipes and loops of links are not read',
  async () => {
    const reading = (path) => ({
      'helmfile.yaml.gotmpl': state('a', `    version: {{ readFile "${path}" }}\n`),
    });
    const cases = {
      device: reading('/dev/zero'),
      pipe: reading('odd'),
      loop: reading('odd'),
      'pipe-as-base': { 'helmfile.yaml': `bases: [odd]\n${state('a')}` },
      'loop-as-values': { 'helmfile.yaml': state('a', '    values: [odd]\n') },
      'loop-as-entry': { README: '' },
    };
    const codes = await codesOf(cases, (folder) => {
      execFileSync('mkfifo', ['pipe/odd', 'pipe-as-base/odd'], { cwd: folder });
      for (const path of ['loop/odd', 'loop-as-values/odd', 'loop-as-entry/helmfile.yaml']) {
        symlinkSync(join(folder, path), join(folder, path));
      }
    });
    expect(codes).toEqual(
      Object.fromEntries(Object.keys(cases).map((name) => [name, ['limit-exceeded']])),
    );
  },
);
