import { execa } from 'execa';
import { expect, test } from 'vitest';
import { comparisonRound } from '../../fuzz/comparison';
import { root } from '../../rig/files';

test('mutated templates, states, selectors and charts agree with helmfile', async () => {
  expect(await comparisonRound(1)).toEqual([]);
});

// Outside the test runner, Node loads the sources itself, and then cannot see through an `export *`.
test('the command that fuzzes runs a round of each mode', async () => {
  const args = ['--import', 'tsx', 'test/fuzz/main.ts', '--minutes', '0', '--seed', '2'];
  const { stdout } = await execa(process.execPath, args, { cwd: root });
  expect(stdout.split('\n')).toEqual([
    'robustness: 1 rounds from seed 2, 0 kinds of finding',
    'comparison: 1 rounds from seed 2, 0 kinds of finding',
  ]);
});
