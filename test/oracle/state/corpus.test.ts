// Real workspaces, beside what helmfile 1.5.2 answered to `list` on them.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listReleases, load } from '../../../server/src/state';
import { disk } from './disk';

const corpus = process.env.HELMFILE_CORPUS;
const sorted = (rows: readonly object[]) =>
  rows.map((row) => JSON.stringify(row, Object.keys(row).sort())).sort();

if (!corpus) {
  test('the corpus agrees with helmfile', ({ skip }) => {
    console.warn('The corpus test was skipped: set HELMFILE_CORPUS to the folder of cases.json.');
    skip('HELMFILE_CORPUS is not set');
  });
} else {
  describe('the corpus agrees with helmfile', () => {
    const cases = JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8'));
    for (const { id, dir, cwd, file, environment, env, exit, releases } of cases) {
      test(id, () => {
        const loaded = load({
          files: disk,
          cwd: resolve(corpus, dir, cwd),
          file,
          environment,
          variables: { PATH: '/bin', HOME: '/tmp', ...env },
          helmfileVersion: '1.5.2',
        });
        const { exitCode, rows, faults } = listReleases(loaded, []);
        const places = faults.map(({ kind, origin }) => `${kind} ${origin.file}:${origin.start}`);
        expect(exitCode, places.join('\n')).toBe(exit);
        expect(sorted(rows)).toEqual(sorted(releases ?? []));
      });
    }
  });
}
