// What goes into and comes out of a command: its flags, the standard streams and the exit codes.
import { resolvePath } from '../text/paths';
import { decode } from '../workspace/encoding';

interface LoadingFlags {
  file?: string;
  environment?: string;
  namespace?: string;
  stateValuesFile?: string[];
  stateValuesSet?: string[];
  stateValuesSetString?: string[];
  helmfileVersion?: string;
  color?: boolean;
}

/** The flags of the commands that go through every entry file. */
export interface WorkspaceFlags extends LoadingFlags {
  include?: string[];
  exclude?: string[];
  helmVersion?: string;
}

export interface CheckFlags extends WorkspaceFlags {
  output: 'human' | 'json' | 'github' | 'sarif';
  rule?: string[];
  requireEntry?: true;
  uncheckedEnvironment?: string[];
}

export interface ChangesFlags extends WorkspaceFlags {
  base: string;
  output: 'human' | 'markdown' | 'selectors' | 'json';
  exitCode?: true;
}

export interface ChartFlags extends WorkspaceFlags {
  selector?: string[];
}

export interface FetchFlags extends ChartFlags {
  helmBinary?: string;
  concurrency?: number;
  timeout?: number;
}

export interface OutdatedFlags extends ChartFlags {
  output: 'table' | 'json';
}

export interface SelectingFlags extends LoadingFlags {
  selector?: string[];
  kubeContext?: string;
  allowNoMatchingRelease?: true;
}

export interface ListFlags extends SelectingFlags {
  output: 'table' | 'json';
}

export interface TemplateFlags extends SelectingFlags {
  helmVersion?: string;
  kubeVersion?: string;
}

export function entryOptionsOf(flags: LoadingFlags) {
  const { namespace, stateValuesFile, stateValuesSet, stateValuesSetString } = flags;
  return { namespace, stateValuesFiles: stateValuesFile, stateValuesSet, stateValuesSetString };
}

export function print(text: string): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may stop early, which is no fault.
    if (error.code !== 'EPIPE') throw error;
  });
  process.stdout.write(text);
}

/** Reads standard input for `-f -`, and names it as a file in the current folder. */
export async function readStandardInput(cwd: string): Promise<[file: string, text: string]> {
  const { buffer } = await import('node:stream/consumers');
  return [resolvePath(cwd, '<stdin>'), decode(await buffer(process.stdin)).text];
}

export const exitCodes = {
  success: 0,
  failure: 1,
  usage: 2,
  /** helmfile's code for no matching release, and for a usage error. `list` and `template` follow it in both. */
  noMatch: 3,
  /** `template` could not tell the objects of some release. */
  unrendered: 4,
  internal: 70,
} as const;

/** The command line asks for something that cannot be done. */
export class UsageError extends Error {}
