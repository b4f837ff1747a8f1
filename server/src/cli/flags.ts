import { createColors } from 'picocolors';
import { decode } from '../workspace/encoding';
import { resolvePath } from '../workspace/paths';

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

export interface CheckFlags extends LoadingFlags {
  output: 'human' | 'json' | 'github' | 'sarif';
  rule?: string[];
  include?: string[];
  exclude?: string[];
}

export interface ListFlags extends LoadingFlags {
  output: 'table' | 'json';
  selector?: string[];
  kubeContext?: string;
  allowNoMatchingRelease?: true;
}

export type Colors = ReturnType<typeof createColors>;

export function entryOptionsOf(flags: LoadingFlags) {
  const { namespace, stateValuesFile, stateValuesSet, stateValuesSetString } = flags;
  return { namespace, stateValuesFiles: stateValuesFile, stateValuesSet, stateValuesSetString };
}

/** For `-f -`: standard input, as a file in the current folder. */
export async function readStandardInput(cwd: string): Promise<[file: string, text: string]> {
  const { buffer } = await import('node:stream/consumers');
  return [resolvePath(cwd, '<stdin>'), decode(await buffer(process.stdin)).text];
}

/** A flag decides, else `NO_COLOR` and `FORCE_COLOR`, else whether the stream is a terminal. */
export function colorsFor(stream: NodeJS.WriteStream, { color }: LoadingFlags): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb';
  return createColors(color ?? (!NO_COLOR && isWanted));
}
