// Finds programs on the PATH and asks for their versions, for Check Setup.
import { access, constants, stat } from 'node:fs/promises';
import { delimiter, resolve } from 'node:path';
import { runReadOnly } from '../../programs/read-only';
import type { ProgramLookup } from './findings';

/** Looks for programs as a run would, and for a missing one as the user's shell would. */
export class ProgramFinder {
  private shellPath: Promise<string> | undefined;

  constructor(
    private readonly env: Record<string, string>,
    private readonly cwd: string,
  ) {}

  async find(name: string, from = this.cwd): Promise<ProgramLookup> {
    const path = await this.search(name, this.variable('PATH'), from);
    if (path || isPath(name)) return { name, path };
    const shellPath = await (this.shellPath ??= this.askShell());
    return { name, shellPath: await this.search(name, shellPath, from) };
  }

  async withVersion(name: string, args: string[]): Promise<ProgramLookup> {
    const program = await this.find(name);
    if (!program.path) return program;
    const { stdout, stderr } = await this.run(program.path, args);
    return { ...program, output: stdout || stderr };
  }

  run(file: string, args: string[]) {
    return runReadOnly({ file, args, cwd: this.cwd, env: this.env }, { seconds: 20 });
  }

  private async search(name: string, path: string, from: string): Promise<string | undefined> {
    const folders = isPath(name) ? [from] : path.split(delimiter).filter(Boolean);
    const endings = process.platform === 'win32' ? this.variable('PATHEXT').split(';') : [];
    for (const folder of folders) {
      for (const ending of [...endings, '']) {
        const candidate = resolve(folder, name + ending);
        if (await isProgram(candidate)) return candidate;
      }
    }
    return undefined;
  }

  /** The shell gets one fixed command, and no text from the workspace. */
  private async askShell(): Promise<string> {
    const shell = process.platform === 'win32' ? undefined : process.env.SHELL;
    if (!shell) return '';
    const { stdout } = await this.run(shell, ['-i', '-l', '-c', '/usr/bin/env']);
    return /^PATH=(.*)$/m.exec(stdout)?.[1] ?? '';
  }

  private variable(name: string): string {
    return Object.entries(this.env).find(([key]) => key.toUpperCase() === name)?.[1] ?? '';
  }
}

const isPath = (name: string) => /[\\/]/.test(name);

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}
