// Finds the file that starting a program by its name would run.
import { accessSync, constants, statSync } from 'node:fs';
import { resolve } from 'node:path';

type Variables = Record<string, string | undefined>;

/** `file` is a path, or a name to find on the PATH. Windows looks in `cwd` first, and adds endings. */
export function findProgram(
  { file, cwd, env }: { file: string; cwd: string; env: Variables },
  platform = process.platform,
): string | undefined {
  const isWindows = platform === 'win32';
  const variable = (name: string) =>
    Object.entries(env).findLast(([key]) => (isWindows ? key.toUpperCase() : key) === name)?.[1];
  const onPath = (variable('PATH') ?? '').split(isWindows ? ';' : ':').filter(Boolean);
  const searched = isWindows ? [cwd, ...onPath.map((one) => one.replaceAll('"', ''))] : onPath;
  const endings = isWindows ? (variable('PATHEXT') || '.COM;.EXE;.BAT;.CMD').split(';') : [];
  const names = [...endings.map((ending) => file + ending.toLowerCase()), file];
  return (isPath(file) ? [cwd] : searched)
    .flatMap((folder) => names.map((name) => resolve(cwd, folder, name)))
    .find(isProgram);
}

export const isPath = (file: string) => /[\\/]/.test(file);

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
