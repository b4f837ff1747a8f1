import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { atExit } from './processes';

/** The project's root. */
export const root = fileURLToPath(new URL('../..', import.meta.url)).replace(/[\\/]$/, '');

/** The folder that holds all scratch files of one run. The process that made it removes it. */
export function runFolder(): string {
  const inherited = process.env.HELMFILE_TEST_RUN;
  if (inherited) return inherited;
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'hw-')));
  process.env.HELMFILE_TEST_RUN = folder;
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function tempFolder(): string {
  return mkdtempSync(join(runFolder(), 't'));
}

/** Writes files by relative path, by default into a new folder, and returns the folder. */
export function writeFiles(files: Record<string, string | Uint8Array>, folder = tempFolder()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function copyExample(): string {
  const folder = join(tempFolder(), 'example');
  cpSync(join(root, 'example'), folder, { recursive: true });
  return folder;
}
