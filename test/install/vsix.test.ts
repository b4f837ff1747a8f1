import { unzipSync } from 'fflate';
import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { packagedExtension } from '../rig/build';

test('the .vsix is small, and holds what runs with its licences', async () => {
  const vsix = await packagedExtension();
  // The keeper takes 300 kB of this, since it carries its own copy of the cluster layer.
  expect(statSync(vsix).size).toBeLessThan(2_000_000);

  const files = unzipSync(readFileSync(vsix));
  const names = Object.keys(files).map((name) => name.replace('extension/', ''));
  expect(names).toEqual(
    expect.arrayContaining([
      'dist/extension.js',
      'dist/helmfile-ls.js',
      expect.stringMatching(/^dist\/server-\w+\.mjs$/),
      'dist/keeper.js',
      'dist/starter.js',
      'LICENSE.txt',
      manifest.icon,
    ]),
  );
  expect(names.filter((name) => /\.(ts|map)$|node_modules|^(test|example)\//.test(name))).toEqual(
    [],
  );

  const notices = new TextDecoder().decode(files['extension/dist/THIRD-PARTY-NOTICES.txt']);
  expect(
    Object.keys(manifest.dependencies).filter((name) => !notices.includes(`\n${name} `)),
  ).toEqual([]);
});
