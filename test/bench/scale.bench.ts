import assert from 'node:assert/strict';
import { builtServer } from '../rig/build';
import { helmfileLs } from '../rig/helmfile';
import { medianTime, megabytes, milliseconds, type Row } from './measure';
import { memoryOf, memoryProbe, type Memory } from './memory';
import { startTypist, type Typist } from './typist';
import { plainWorkspace, templatedWorkspace } from './workspaces';

export async function run(): Promise<Row[]> {
  const [small, large] = [await measure(1000), await measure(10_000)];
  const growth = (
    work: string,
    key: keyof typeof small,
    unit: (figure: number) => string,
  ): Row => ({
    work: `${work}, at 10,000 releases`,
    ours: unit(large[key]),
    peer: `at 1,000: ${unit(small[key])}`,
    result: `${(large[key] / small[key]).toFixed(1)}× as much`,
    target: 'at most 12×',
    met: large[key] <= 12 * small[key],
  });
  const ceiling = (work: string, peak: number): Row => ({
    work: `Peak memory of the server, 1,000 releases, ${work}`,
    ours: megabytes(peak),
    target: 'under 250 MB',
    met: peak < 250 * 2 ** 20,
  });
  const templated = await start(templatedWorkspace(), 'teams/team-25.yaml.gotmpl', 'app-25-9');
  const { peak } = await memoryAfter(20, templated);
  await templated.stop();
  return [
    growth('`helmfile-ls list`', 'list', milliseconds),
    growth('Keystroke to diagnostics', 'keystroke', milliseconds),
    growth('Peak memory of the server', 'peak', megabytes),
    ceiling('plain', small.peak),
    ceiling('templated', peak),
    await growthOverEdits(),
  ];
}

async function measure(releases: number) {
  const cwd = plainWorkspace(releases);
  const list = await medianTime(3, async () => {
    const { stdout } = await helmfileLs(['list', '--output', 'json'], { cwd });
    assert.equal((JSON.parse(stdout) as unknown[]).length, releases);
  });
  const typist = await start(cwd, 'helmfile.yaml', 'app-500');
  const keystroke = await medianTime(14, () => typist.keystroke(), 6);
  const { peak } = await memoryAfter(0, typist);
  await typist.stop();
  return { list, keystroke, peak };
}

async function growthOverEdits(): Promise<Row> {
  // A small workspace, so that it is quick and a small leak stands out.
  const typist = await start(templatedWorkspace(5), 'teams/team-2.yaml.gotmpl', 'app-2-9');
  const before = await memoryAfter(500, typist);
  const after = await memoryAfter(5000, typist);
  await typist.stop();
  return {
    work: 'Live heap of the server after 5,000 more edits, 100 templated releases',
    ours: megabytes(after.heap),
    peer: `before them: ${megabytes(before.heap)}`,
    result: `${Math.round((after.heap - before.heap) / 5000)} bytes an edit`,
    // Compiled code goes on growing for a while. Keeping any version of the file would be far more.
    target: 'under 1 kB an edit',
    met: after.heap - before.heap < 5000 * 1000,
  };
}

async function start(folder: string, file: string, marker: string): Promise<Typist> {
  const command = [...memoryProbe, await builtServer()];
  return startTypist({ command, folder }, file, marker);
}

async function memoryAfter(keystrokes: number, typist: Typist): Promise<Memory> {
  for (let count = 0; count < keystrokes; count++) await typist.keystroke();
  await typist.request('helmfile/settled');
  return memoryOf(typist.pid);
}
