// Runs a program that changes nothing to its end, within a bound, and gives its output.
import { basename } from 'node:path';
import type { Command } from './command';
import { createMask, type Mask } from './mask';
import { groupLeader, killGroup } from './process-group';
import { faultIn, startFailure, type StartFault } from './start-faults';

interface Bounds {
  /** 120 by default. helmfile never returns on some states, such as two that include each other. */
  seconds?: number;
  signal?: AbortSignal;
  /** What it reads from standard input, which is the place for a password. */
  input?: string | undefined;
  /** Hides secrets beside those that the command itself holds. It is applied once the program has ended. */
  mask?: Mask;
  /** Whose rules for starting a program apply. By default, those of this machine. */
  platform?: NodeJS.Platform;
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
  const { seconds = 120, signal, input, mask, platform } = bounds;
  const { execa } = await import('execa');
  const program = basename(command.file);
  if (signal?.aborted) return unfinished(`${program} was cancelled.`);
  const fault = faultIn(command, platform);
  if (fault) return notStarted(fault);

  const subprocess = execa(command.file, command.args, {
    ...groupLeader,
    ...(input !== undefined && { stdin: 'pipe', input }),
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
    return notStarted(startFailure(command, result.code));
  }
  const stderr = createMask(command)(mask?.(result.stderr) ?? result.stderr);
  return { exitCode: result.exitCode, stdout: result.stdout, stderr, missing: false };
}

function notStarted({ reason, missing = false }: StartFault): ProgramResult {
  return { ...unfinished(reason), missing };
}

function unfinished(stderr: string): ProgramResult {
  return { exitCode: undefined, stdout: '', stderr, missing: false };
}
