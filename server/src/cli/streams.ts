// Standard input and output, and whether they take colour.
import { createColors } from 'picocolors';
import { resolvePath } from '../text/paths';
import { decode } from '../workspace/encoding';

export type Colors = ReturnType<typeof createColors>;

export function print(text: string): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` may stop early, which is no fault.
    if (error.code !== 'EPIPE') throw error;
  });
  process.stdout.write(text);
}

/** For `-f -`: standard input, as a file in the current folder. */
export async function readStandardInput(cwd: string): Promise<[file: string, text: string]> {
  const { buffer } = await import('node:stream/consumers');
  return [resolvePath(cwd, '<stdin>'), decode(await buffer(process.stdin)).text];
}

/** A flag decides, else `NO_COLOR` and `FORCE_COLOR`, else whether the stream is a terminal. */
export function colorsFor(stream: NodeJS.WriteStream, { color }: { color?: boolean }): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isWanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb';
  return createColors(color ?? (!NO_COLOR && isWanted));
}
