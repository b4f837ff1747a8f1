import assert from 'node:assert/strict';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { builtServer } from '../rig/build';
import { writeFiles } from '../rig/files';
import { median, milliseconds, type Row } from './measure';
import { startTypist } from './typist';
import { plainWorkspace, range } from './workspaces';

export async function run(): Promise<Row[]> {
  const folder = plainWorkspace(20);
  const alone = await startUp(folder, 1);
  for (const index of range(10_000)) {
    const sources = join(folder, `src/${index % 10}/${index % 100}/${index % 1000}/${index}`);
    mkdirSync(sources, { recursive: true });
    for (const file of range(10)) closeSync(openSync(join(sources, `${file}.go`), 'w'));
  }
  writeFiles({ 'src/9/99/999/9999/helmfile.yaml': 'releases: []\n' }, folder);
  const crowded = await startUp(folder, 2);
  return [
    {
      work: 'Start to first diagnostics, among 100,000 files',
      ours: milliseconds(crowded.first),
      peer: `with no other file: ${milliseconds(alone.first)}`,
      result: `all entries found in ${milliseconds(crowded.all)}`,
      target: 'under 100 ms more',
      met: crowded.first < alone.first + 100,
    },
  ];
}

async function startUp(folder: string, entries: number) {
  const command = [await builtServer()];
  const times = { first: [] as number[], all: [] as number[] };
  for (let round = 0; round < 5; round++) {
    const start = performance.now();
    const typist = await startTypist({ command, folder }, 'helmfile.yaml', 'app-1');
    times.first.push(performance.now() - start);
    assert.equal(((await typist.request('helmfile/entries')) as unknown[]).length, entries);
    times.all.push(performance.now() - start);
    await typist.stop();
  }
  return { first: median(times.first), all: median(times.all) };
}
