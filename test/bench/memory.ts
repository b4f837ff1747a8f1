// Asks a running server how much memory it uses.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { tempFolder } from '../rig/files';

export interface Memory {
  rss: number;
  peak: number;
  /** In use after a garbage collection. */
  heap: number;
}

const report = join(tempFolder(), 'memory.json');
process.env.MEMORY_REPORT = report;

/** The arguments of Node for a server that `memoryOf` can ask. */
export const memoryProbe = [
  '--expose-gc',
  '--require',
  fileURLToPath(new URL('memory-probe.cjs', import.meta.url)),
];

export async function memoryOf(pid: number): Promise<Memory> {
  rmSync(report, { force: true });
  process.kill(pid, 'SIGUSR2');
  while (!existsSync(report)) await setTimeout(20);
  return JSON.parse(readFileSync(report, 'utf8')) as Memory;
}
