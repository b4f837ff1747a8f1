// `npm run bench [-- NAME...]` runs the benchmarks in this folder and prints their table.
import { execa } from 'execa';
import { readdirSync } from 'node:fs';
import { cpus, totalmem, type } from 'node:os';
import { fileURLToPath } from 'node:url';
import { runFolder } from '../rig/files';
import type { Row } from './measure';

const suffix = '.bench.ts';
const folder = new URL('.', import.meta.url);
const known = readdirSync(folder)
  .filter((file) => file.endsWith(suffix))
  .map((file) => file.slice(0, -suffix.length));

async function main(names: string[]): Promise<number> {
  const unknown = names.filter((name) => !known.includes(name));
  if (unknown.length > 0) {
    console.error(`There is no benchmark ${unknown.join(' or ')}. There are: ${known.join(', ')}.`);
    return 2;
  }
  runFolder();
  const rows: Row[] = [];
  const failed: string[] = [];
  for (const name of names.length > 0 ? names : known) {
    console.error(`Running ${name}...`);
    const measured = await runAlone(name);
    if (measured) rows.push(...measured);
    else failed.push(name);
    for (const { work, ours, peer = '' } of measured ?? [])
      console.error(`  ${work}: ${ours} ${peer}`);
  }
  console.log(table(rows));
  const memory = Math.round(totalmem() / 2 ** 30);
  const machine = `${cpus().length} cores of ${cpus()[0]?.model.trim()}, ${memory} GB, ${type()}`;
  console.log(`\nMeasured on ${machine}, Node ${process.versions.node}.`);
  if (failed.length > 0) console.error(`Failed: ${failed.join(', ')}.`);
  return failed.length > 0 || rows.some(({ met }) => met === false) ? 1 : 0;
}

/** In a process of its own, so that none inherits another's heap or open handles. */
async function runAlone(name: string): Promise<Row[] | undefined> {
  const worker = fileURLToPath(new URL('worker.ts', folder));
  const { ipcOutput } = await execa(
    process.execPath,
    ['--expose-gc', '--import', 'tsx', worker, new URL(name + suffix, folder).href],
    { ipc: true, stdout: 2, stderr: 'inherit', reject: false },
  );
  return ipcOutput[0] as Row[] | undefined;
}

function table(rows: readonly Row[]): string {
  const lines = rows.map(({ work, ours, peer = '', result = '', target = '', met }) => {
    return [work, ours, peer, result, met === false ? `${target}: **missed**` : target];
  });
  const header = ['Work', 'Ours', 'Peer', 'Result', 'Target'];
  return [header, header.map(() => '---'), ...lines]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

void main(process.argv.slice(2)).then((exitCode) => (process.exitCode = exitCode));
