// What the current render may still use. A render never waits, so one account serves all.
import { LimitError, LIMITS } from './faults';

let remaining = Infinity;
let charges = 0;
let isOverdue: (() => boolean) | undefined;

export function withBudget<T>(work: () => T): T {
  const outer = [remaining, isOverdue] as const;
  [remaining, isOverdue] = [LIMITS.steps, stopwatch()];
  try {
    return work();
  } finally {
    [remaining, isOverdue] = outer;
  }
}

/** A step is about as much work as reading a field. */
export function spend(steps: number): void {
  remaining -= steps;
  if (remaining < 0) throw new LimitError('steps');
  if ((++charges & 0xff) === 0 && isOverdue?.()) throw new LimitError('time');
}

/** For each item of a walk over a value, which may hold itself, or one list a billion times. */
export function descend(depth: number): void {
  spend(2);
  if (depth > LIMITS.nesting) throw new LimitError('nesting');
}

/**
 * Steps give the same verdict on every machine. This catches work that they price too low. It
 * counts processor time, so that a busy machine does not fail a sound template.
 */
function stopwatch(): () => boolean {
  let began: number | undefined;
  let usage: NodeJS.CpuUsage | undefined;
  return () => {
    const elapsed = Date.now() - (began ??= Date.now());
    if (elapsed < 100) return false;
    usage ??= process.cpuUsage();
    return elapsed > LIMITS.time * 1000 && process.cpuUsage(usage).user > LIMITS.time * 1e6;
  };
}
