import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { obstacleTo, writeFirstHelmfile } from '../../../client/src/commands/setup/first-helmfile';
import { writeFiles } from '../../rig/files';

test.each([
  [{ 'charts/other/Chart.yaml': '' }, '', undefined],
  [{ charts: '' }, '', 'charts is not a folder'],
  [{ hello: '' }, 'hello', 'hello is not a folder'],
  [{ hello: '' }, 'hello/deeper', 'hello is not a folder'],
  [{ 'a/helmfile.yaml': '' }, 'a', `${join('a', 'helmfile.yaml')} exists already`],
])('with %j, the folder "%s" has the obstacle: %s', (files, folder, obstacle) => {
  expect(obstacleTo(writeFiles(files), folder)).toBe(obstacle);
});

test('a link that leads nowhere is in the way', () => {
  const root = writeFiles({ 'notes.txt': '' });
  symlinkSync('gone', join(root, 'helmfile.yaml.gotmpl'));
  expect(obstacleTo(root)).toBe('helmfile.yaml.gotmpl exists already');
});

test('a write that fails says why in words, and leaves only what was there', async () => {
  const root = writeFiles({ charts: '' });
  await expect(writeFirstHelmfile(root)).rejects.toThrow(
    /^No helmfile was made.*a file is in the way/,
  );
  expect(readdirSync(root)).toEqual(['charts']);
});
