// Real workspaces, beside what helmfile 1.5.2 answered to `list` on them.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listReleases } from '../../../server/src/state';
import { ours, sortedRows } from './compare';

const corpus = process.env.HELMFILE_CORPUS;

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
        const variables = { PATH: '/bin', HOME: '/tmp', ...env };
        const loaded = ours(resolve(corpus, dir, cwd), { file, environment, variables });
        const { exitCode, rows, faults } = listReleases(loaded, []);
        const places = faults.map(({ kind, origin }) => `${kind} ${origin.file}:${origin.start}`);
        expect(exitCode, places.join('\n')).toBe(exit);
        expect(sortedRows(rows)).toEqual(sortedRows(releases ?? []));
      });
    }
  });
}
