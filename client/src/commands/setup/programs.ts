// Finds programs on the PATH and asks for their versions, for Check Setup.
import { runReadOnly } from '../../programs/read-only';
import { findProgram, isPath } from '../../util/find-program';
import type { ProgramLookup } from './findings';

/** Looks for programs as a run would, and for a missing one as the user's shell would. */
export class ProgramFinder {
  private shellPath: Promise<string> | undefined;

  constructor(
    private readonly env: Record<string, string>,
    private readonly cwd: string,
  ) {}

  async find(name: string, from = this.cwd): Promise<ProgramLookup> {
    const path = findProgram({ file: name, cwd: from, env: this.env });
    if (path || isPath(name)) return { name, path };
    const shellPath = await (this.shellPath ??= this.askShell());
    return { name, shellPath: findProgram({ file: name, cwd: from, env: { PATH: shellPath } }) };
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

  /** The shell gets one fixed command, and no text from the workspace. */
  private async askShell(): Promise<string> {
    const shell = process.platform === 'win32' ? undefined : process.env.SHELL;
    if (!shell) return '';
    const { stdout } = await this.run(shell, ['-i', '-l', '-c', '/usr/bin/env']);
    return /^PATH=(.*)$/m.exec(stdout)?.[1] ?? '';
  }
}
