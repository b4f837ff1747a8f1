import { execa } from 'execa';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { helmfileLs } from '../rig/helmfile';
import { sandboxOf } from '../rig/sandbox';
import { tool } from '../rig/tools';
import { median, milliseconds, timed, type Row } from './measure';

interface Case {
  id: string;
  dir: string;
  cwd: string;
  file: string;
  environment: string;
  env: Record<string, string>;
  exit: number;
  releases?: unknown[];
}

const work = '`helmfile-ls list` on each case of the corpus (median)';

export async function run(): Promise<Row[]> {
  const corpus = process.env.HELMFILE_CORPUS;
  if (!corpus) return [{ work, ours: 'not measured: HELMFILE_CORPUS is not set' }];
  const cases = JSON.parse(readFileSync(join(corpus, 'cases.json'), 'utf8')) as Case[];
  const programs = { helmfile: await tool('helmfile'), helm: await tool('helm4') };
  const bwrap = await tool('bwrap');
  const sandboxTime = await timeOfSandbox(bwrap);
  await helmfileLs(['--version']);

  const times: { ours: number; theirs: number }[] = [];
  for (const each of cases) {
    const args = [
      'list',
      '-f',
      each.file,
      '-e',
      each.environment,
      '--skip-charts',
      '--output',
      'json',
    ];
    const folder = join(corpus, each.dir);
    const ours = await timed(async () => {
      verify(each, await helmfileLs(args, { cwd: join(folder, each.cwd), env: each.env }));
    });
    const theirs = await timed(async () => {
      const command = [
        ...sandboxOf(each, folder, programs),
        '/bin/helmfile',
        '-b',
        '/bin/helm',
        ...args,
      ];
      verify(each, await execa(bwrap, command, { reject: false }));
    });
    times.push({ ours, theirs: theirs - sandboxTime });
  }
  const ratio = median(times.map(({ ours, theirs }) => theirs / ours));
  const faster = times.filter(({ ours, theirs }) => ours < theirs).length;
  return [
    {
      work,
      ours: milliseconds(median(times.map(({ ours }) => ours))),
      peer: `\`helmfile list\`: ${milliseconds(median(times.map(({ theirs }) => theirs)))}`,
      result: `${ratio.toFixed(1)}× faster; faster in ${faster} of ${times.length}`,
      target: 'faster',
      met: ratio > 1,
    },
  ];
}

function verify(expected: Case, { exitCode, stdout }: { exitCode?: number; stdout: string }): void {
  assert.equal(exitCode, expected.exit, expected.id);
  if (!expected.releases) return;
  const sorted = (rows: unknown[]) =>
    rows.map((row) => JSON.stringify(Object.entries(row as object).sort())).sort();
  assert.deepEqual(sorted(JSON.parse(stdout) as unknown[]), sorted(expected.releases), expected.id);
}

/** What the sandbox itself costs, which is taken off helmfile's times. */
async function timeOfSandbox(bwrap: string): Promise<number> {
  const args = ['--unshare-all', '--ro-bind', '/', '/', '--dev', '/dev', '--tmpfs', '/tmp', 'true'];
  const times: number[] = [];
  for (let round = 0; round < 9; round++) {
    times.push((await timed(() => execa(bwrap, args))) - (await timed(() => execa('true'))));
  }
  return median(times);
}
