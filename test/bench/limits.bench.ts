import assert from 'node:assert/strict';
import { writeFiles } from '../rig/files';
import { helmfileLs } from '../rig/helmfile';
import { hostile } from '../unit/cli/hostile';
import { milliseconds, timed, type Row } from './measure';

export async function run(): Promise<Row[]> {
  const env = { NODE_OPTIONS: '--max-old-space-size=512' };
  await helmfileLs(['--version']);
  let slowest = { name: '', time: 0 };
  for (const [name, { files, code }] of Object.entries(hostile)) {
    const cwd = writeFiles(files);
    const time = await timed(async () => {
      const { stdout } = await helmfileLs(['check', '--output', 'json'], { cwd, env });
      assert.equal((JSON.parse(stdout) as { code: string }[])[0]?.code, code, name);
    });
    if (time > slowest.time) slowest = { name, time };
  }
  return [
    {
      work: `\`helmfile-ls check\` on the slowest of ${Object.keys(hostile).length} hostile files, 512 MB heap`,
      ours: milliseconds(slowest.time),
      result: slowest.name,
      target: 'under 2 s',
      met: slowest.time < 2000,
    },
  ];
}
