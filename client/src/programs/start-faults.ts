// Tells why a command cannot be started. execa's own messages repeat the arguments, which may be secret.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { findProgram } from '../util/find-program';
import type { Command } from './command';

export interface StartFault {
  reason: string;
  /** The program was not found. */
  missing?: boolean;
}

/** Windows' limits on a command line, in characters. Anything but an .exe is run by cmd.exe. */
const longestLine = { direct: 32_767, throughCmd: 8_191 };
/** What is kept free for cmd.exe's own arguments, a shim's, and the flags that a run adds as it starts. */
const reserve = 500;

/** Looks before the start, since Windows hands a missing program to cmd.exe, which exits with 1. */
export function faultIn(command: Command, platform = process.platform): StartFault | undefined {
  const { file, args, cwd, env } = command;
  if ([file, ...args, cwd, ...Object.entries(env).flat()].some((text) => text.includes('\0'))) {
    return {
      reason: `The program "${basename(file)}" cannot be started: an argument or a variable has a null character.`,
    };
  }
  if (!existsSync(cwd)) return { reason: `The folder ${cwd} no longer exists.` };
  if (platform !== 'win32') return undefined;
  if (!findProgram(command, platform)) return startFailure(command, 'ENOENT');
  const reason = commandLineProblem(command, platform);
  return reason === undefined ? undefined : { reason };
}

/** For a start that the system has refused with this error code. */
export function startFailure({ file }: Command, code: string | undefined): StartFault {
  if (code === 'ENOENT') {
    const reason = `The program "${file}" was not found. Install it, or give its path in the settings.`;
    return { reason, missing: true };
  }
  return { reason: `The program "${file}" could not be started (${code ?? 'no reason given'}).` };
}

/** Why Windows could not hand these arguments to the program, and what helps. */
export function commandLineProblem(
  command: Command,
  platform = process.platform,
): string | undefined {
  const line = lineOf(command, platform);
  if (!line) return undefined;
  const name = basename(line.program);
  const useExe = 'give the path of the .exe itself in the settings';
  if (line.isShim && command.args.some((argument) => /[\r\n]/.test(argument)))
    return `${name} is run by cmd.exe, which takes no argument with a line break. Remove it, or ${useExe}.`;
  if (line.length <= line.limit) return undefined;
  const limit = line.limit.toLocaleString('en-US');
  return (
    `The command for ${name} is too long: ${line.isShim ? 'cmd.exe, which runs it,' : 'Windows'} takes at most ${limit} characters. ` +
    `Choose fewer releases at a time${line.isShim ? `, or ${useExe}` : ''}.`
  );
}

/** How many more characters the command line may have. It is negative for one that is too long. */
export function roomIn(command: Command, platform = process.platform): number {
  const line = lineOf(command, platform);
  return line ? line.limit - line.length : Infinity;
}

function lineOf(command: Command, platform: NodeJS.Platform) {
  const program = platform === 'win32' ? findProgram(command, platform) : undefined;
  if (!program) return undefined;
  const isShim = !/\.(exe|com)$/i.test(program);
  // A word is quoted, and its quotes are doubled with the backslashes before them. For cmd.exe,
  // each percent sign becomes eight characters.
  const quoted = (word: string) =>
    ` "${word.replace(/\\*("|$)/g, '$&$&').replaceAll('%', isShim ? '%%cd:~,%' : '%')}"`;
  const length = reserve + [program, ...command.args].map(quoted).join('').length;
  return { program, isShim, length, limit: isShim ? longestLine.throughCmd : longestLine.direct };
}
