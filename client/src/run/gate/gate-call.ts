// The run's side of one call at the gate. script.ts has the other side, and what each pipe carries.
import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants as system } from 'node:os';
import { NamedPipe } from '../../programs/named-pipe';
import { deferred } from '../../util/concurrency';
import { answerText } from './script';

/** How a call of Helm ended. Its output is not masked. */
export interface HelmResult {
  /** Undefined if it did not start, or was ended by a signal. */
  code?: number;
  /** Set where there is no code: a sentence that says why. */
  problem?: string;
  stdout: string;
  stderr: string;
}

export interface GateQuestion {
  caller: string;
  cwd: string;
  args: string[];
}

/** Of each of a call's two streams, about this many characters are kept. */
export const longestOutput = 1024 * 1024;

const pollMilliseconds = 100;

export class GateCall {
  private readonly pipes: Record<'question' | 'out' | 'err', NamedPipe>;
  private readonly answer: Socket;
  private readonly timer: NodeJS.Timeout;
  /** The exit status of Helm, or undefined if the gate went without giving one. */
  private readonly status = deferred<number | undefined>();
  private isRunning = false;
  private isClosed = false;

  /** `prefix` is the path of the gate's pipes, without their endings. */
  constructor(
    readonly pid: number,
    private readonly prefix: string,
    private readonly onClosed: () => void,
  ) {
    this.pipes = {
      question: new NamedPipe(`${prefix}.question`),
      out: new NamedPipe(`${prefix}.out`, longestOutput),
      err: new NamedPipe(`${prefix}.err`, longestOutput),
    };
    const fd = openSync(`${prefix}.answer`, constants.O_RDWR | constants.O_NONBLOCK);
    this.answer = new Socket({ fd, readable: false }).on('error', () => undefined);
    this.timer = setInterval(() => this.poll(), pollMilliseconds);
  }

  /** For when the gate has said that its question is whole. It has opened all its pipes by then. */
  readQuestion(): GateQuestion {
    this.removeNames();
    const fields = this.pipes.question.take().toString().split('\0');
    const [caller = '', cwd = '', ...args] = fields.slice(0, -1);
    return { caller, cwd, args };
  }

  /** For when the gate has said that Helm has ended. */
  noteStatus(status: number): void {
    this.status.resolve(status);
  }

  refuse(reason: string): void {
    this.answer.write(answerText('refuse', [reason]));
    this.close();
  }

  pass(file: string, args: string[]): void {
    this.answer.write(answerText('pass', [file, ...args]));
    this.close();
  }

  /** Has the gate run Helm. helmfile hears of the end only after `close`. */
  async run(order: 'go' | 'overhear', file: string, args: string[]): Promise<HelmResult> {
    this.isRunning = true;
    this.answer.write(answerText(order, [file, ...args]));
    const status = await this.status.promise;
    if (status === undefined || this.isClosed) {
      const problem = 'Helm was killed, or could not be followed to its end.';
      return { problem, stdout: '', stderr: '' };
    }
    const [stdout, stderr] = [this.pipes.out.take().toString(), this.pipes.err.take().toString()];
    return { ...meaningOf(status, file, stderr), stdout, stderr };
  }

  /** A call that has no answer yet is refused by this, so a fault of ours lets nothing pass. */
  close(): void {
    // The callback comes once all that was written before has been taken.
    this.answer.write('', () => this.answer.destroy());
  }

  private poll(): void {
    if (this.isRunning) for (const pipe of [this.pipes.out, this.pipes.err]) pipe.drain();
    // Helm does not inherit this pipe, so it is open for as long as the gate itself lives.
    if (this.pipes.question.drain()) return;
    this.isClosed = true;
    clearInterval(this.timer);
    for (const pipe of Object.values(this.pipes)) pipe.close();
    this.answer.destroy();
    this.status.resolve(undefined);
    this.onClosed();
  }

  private removeNames(): void {
    for (const ending of [...Object.keys(this.pipes), 'answer'])
      rmSync(`${this.prefix}.${ending}`, { force: true });
  }
}

/** A shell has statuses of its own for a program that it could not start, and for a signal. */
function meaningOf(status: number, file: string, stderr: string): Partial<HelmResult> {
  const [signal] = Object.entries(system.signals).find(([, one]) => one === status - 128) ?? [];
  if (signal) return { problem: `Helm was ended by ${signal}.` };
  if (status !== 126 && status !== 127) return { code: status };
  const reason = stderr.trim().split(': ').at(-1);
  return { problem: `The program "${file}" could not be started (${reason}).` };
}
