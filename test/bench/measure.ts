// What a benchmark is: a file NAME.bench.ts that exports `run(): Promise<Row[]>`. It checks every
// answer that it times, and throws where one is wrong.
import { cpus } from 'node:os';
import { setTimeout } from 'node:timers/promises';

/** One line of the table in docs/performance.md. */
export interface Row {
  work: string;
  /** With its unit: `12 ms`. */
  ours: string;
  /** Its name and its figure: `` `helm list`: 5,020 ms``. */
  peer?: string;
  /** What is held against the target: `41× faster`. */
  result?: string;
  target?: string;
  /** Absent where there is no target. A miss makes the run exit with 1. */
  met?: boolean;
}

/** A row for work that must be `factor` times faster than a peer. Times are in milliseconds. */
export function versus(work: string, ours: number, peer: [string, number], factor: number): Row {
  const ratio = peer[1] / ours;
  return {
    work,
    ours: milliseconds(ours),
    peer: `${peer[0]}: ${milliseconds(peer[1])}`,
    result: `${ratio.toFixed(1)}× faster`,
    target: factor === 1 ? 'faster' : `${factor}×`,
    met: ratio >= factor,
  };
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median time of `count` runs in a row, after `warmUps` that are not counted. */
export async function medianTime(
  count: number,
  work: (round: number) => Promise<unknown>,
  warmUps = 0,
): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < warmUps + count; round++) times.push(await timed(() => work(round)));
  return median(times.slice(warmUps));
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function milliseconds(time: number): string {
  return `${time.toLocaleString('en-US', { maximumFractionDigits: time < 10 ? 1 : 0 })} ms`;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20).toLocaleString('en-US')} MB`;
}

/** Waits, for at most half a minute, for a second in which the processors are nine tenths idle. */
export async function machineAtRest(): Promise<void> {
  const idle = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  for (let second = 0; second < 30; second++) {
    const before = idle();
    await setTimeout(1000);
    if (idle() - before >= 900) return;
  }
}
