import assert from 'node:assert/strict';
import { helmfile, helmfileLs } from '../rig/helmfile';
import { medianTime, versus, type Row } from './measure';
import { plainWorkspace } from './workspaces';

export async function run(): Promise<Row[]> {
  const cwd = plainWorkspace(1000);
  const answers = new Set<string>();
  const timeOf = (program: typeof helmfile, count: number) =>
    medianTime(count, async () => {
      answers.add((await program(['list', '--skip-charts', '--output', 'json'], { cwd })).stdout);
    });
  await Promise.all([helmfile(['--version']), helmfileLs(['--version'])]);
  const ours = await timeOf(helmfileLs, 7);
  const theirs = await timeOf(helmfile, 3);
  assert.equal(answers.size, 1, 'The two programs print different rows.');
  assert.equal((JSON.parse([...answers].join()) as unknown[]).length, 1000);
  return [
    versus(
      '`helmfile-ls list`, whole process, 1,000 releases',
      ours,
      ['`helmfile list`', theirs],
      5,
    ),
  ];
}
