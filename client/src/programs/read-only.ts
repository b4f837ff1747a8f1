// Runs a program that changes nothing to its end, within a bound, and gives its output.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Command } from './command';
import { createMask, type Mask } from './mask';
import { groupLeader, killGroup } from './process-group';

interface Bounds {
  /** 120 by default. helmfile never returns on some states, such as two that include each other. */
  seconds?: number;
  signal?: AbortSignal;
  /** Hides secrets beside those that the command itself holds. It is applied once the program has ended. */
  mask?: Mask;
}

export interface ProgramResult {
  /** Undefined if it did not start, or did not end by itself. */
  exitCode: number | undefined;
  /** Not masked: it may hold secrets. */
  stdout: string;
  /** Masked. Where there is no exit code, it says why. */
  stderr: string;
  /** The program was not found. */
  missing: boolean;
}

const outputLimit = 64 * 1024 * 1024;

/** execa leaves a group leader running at exit, where its bound would no longer hold. */
const running = new Set<() => void>();
process.once('exit', () => running.forEach((cancel) => cancel()));

/**
 * Runs a command that changes nothing, such as `list` or `template`, and never rejects. Past a
 * bound its whole group is killed, which would strand a release: changes go through a `Keeper`.
 */
export async function runReadOnly(command: Command, bounds: Bounds = {}): Promise<ProgramResult> {
  const { seconds = 120, signal, mask } = bounds;
  const { execa } = await import('execa');
  const program = basename(command.file);
  if (signal?.aborted) return unfinished(`${program} was cancelled.`);
  const fault = faultIn(command);
  if (fault) return unfinished(fault);

  const subprocess = execa(command.file, command.args, {
    ...groupLeader,
    cwd: command.cwd,
    env: command.env,
    reject: false,
    maxBuffer: outputLimit,
    stripFinalNewline: false,
  });
  let cutShort: string | undefined;
  const end = (reason: string) => {
    cutShort = reason;
    if (subprocess.pid) void killGroup(subprocess.pid);
    // A daemon that has left the group may hold these open for good.
    subprocess.stdout.destroy();
    subprocess.stderr.destroy();
  };
  const cancel = () => end(`${program} was cancelled.`);
  const timer = setTimeout(end, seconds * 1000, `${program} gave no answer in ${seconds} seconds.`);
  signal?.addEventListener('abort', cancel);
  running.add(cancel);
  const result = await subprocess;
  running.delete(cancel);
  clearTimeout(timer);
  signal?.removeEventListener('abort', cancel);

  if (cutShort) return unfinished(cutShort);
  if (result.isMaxBuffer) return unfinished(`${program} printed more than 64 MB.`);
  if (result.signal) return unfinished(`${program} was ended by ${result.signal}.`);
  if (result.exitCode === undefined || result.code === 'ENOENT') {
    return { ...unfinished(startFailure(command, result.code)), missing: result.code === 'ENOENT' };
  }
  const stderr = createMask(command)(mask?.(result.stderr) ?? result.stderr);
  return { exitCode: result.exitCode, stdout: result.stdout, stderr, missing: false };
}

/** Why no process can be given this command. execa would throw, and repeat the argument. */
export function faultIn({ file, args, cwd, env }: Command): string | undefined {
  if ([file, ...args, cwd, ...Object.entries(env).flat()].some((text) => text.includes('\0'))) {
    return `The program "${basename(file)}" cannot be started: an argument or a variable has a null character.`;
  }
  return existsSync(cwd) ? undefined : `The folder ${cwd} no longer exists.`;
}

/** Says why a program did not start. execa's own message repeats the arguments, which may be secret. */
export function startFailure({ file }: Command, code: string | undefined): string {
  return code === 'ENOENT'
    ? `The program "${file}" was not found. Install it, or give its path in the settings.`
    : `The program "${file}" could not be started (${code ?? 'no reason given'}).`;
}

function unfinished(stderr: string): ProgramResult {
  return { exitCode: undefined, stdout: '', stderr, missing: false };
}
