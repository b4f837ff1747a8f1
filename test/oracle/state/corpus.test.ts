// Real workspaces, beside what helmfile answers to `list` on them. The corpus has the answers of the
// pinned version, and any other is asked in a sandbox.
import { execa } from 'execa';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, test } from 'vitest';
import { listReleases } from '../../../server/src/state';
import { sandboxOf } from '../../rig/sandbox';
import { isPinnedHelmfile, tool } from '../../rig/tools';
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
    for (const each of cases) {
      const { id, dir, cwd, file, environment, env } = each;
      test.concurrent(id, async ({ expect }) => {
        const { exit, releases, error } = isPinnedHelmfile ? each : await askInSandbox(each);
        const variables = { PATH: '/bin', HOME: '/tmp', ...env };
        const loaded = ours(resolve(corpus, dir, cwd), { file, environment, variables });
        const { exitCode, rows, faults } = listReleases(loaded, []);
        const places = faults.map(({ kind, origin }) => `${kind} ${origin.file}:${origin.start}`);
        expect(exitCode, [error, ...places].join('\n')).toBe(exit);
        expect(sortedRows(rows)).toEqual(sortedRows(releases ?? []));
      });
    }
  });
}

async function askInSandbox(each) {
  const programs = { helmfile: await tool('helmfile'), helm: await tool('helm3') };
  const { exitCode, stdout, stderr } = await execa(
    await tool('bwrap'),
    [
      ...sandboxOf(each, resolve(corpus, each.dir), programs),
      ...['/bin/helmfile', '-b', '/bin/helm', '-f', each.file, '-e', each.environment],
      ...['list', '--skip-charts', '--output', 'json'],
    ],
    { reject: false },
  );
  return { exit: exitCode, releases: exitCode === 0 ? JSON.parse(stdout) : [], error: stderr };
}
