// Counts the work that the current render may still do. A render is synchronous, so one module-wide
// count serves all of them.
import { LimitError, limits } from './faults';

let remaining = Infinity;
let charges = 0;
let isOverdue: (() => boolean) | undefined;

/**
 * The steps for a template that went past the limit before. It is several times what a thousand
 * templated releases take, and a twentieth of the limit.
 */
const stepsAfterRunaway = 250_000;
let runaways = new WeakMap<object, LimitError>();

/**
 * Runs a template within its budget. Reaching the limit takes about a second, and a template runs
 * once in each environment. So one that has run away gets fewer steps, and past them the same
 * error, until `forgetRunaways`.
 */
export function withBudgetOf<T>(template: object, work: () => T): T {
  const earlier = runaways.get(template);
  try {
    return withBudget(work, earlier ? stepsAfterRunaway : limits.steps);
  } catch (error) {
    if (!(error instanceof LimitError) || !['steps', 'time'].includes(error.limit)) throw error;
    runaways.set(template, earlier ?? error);
    throw earlier ?? error;
  }
}

/** To be called when a file changes, since that may be what a template ran away on. */
export function forgetRunaways(): void {
  runaways = new WeakMap();
}

export function withBudget<T>(work: () => T, steps: number = limits.steps): T {
  const outer = [remaining, isOverdue] as const;
  [remaining, isOverdue] = [steps, stopwatch()];
  try {
    return work();
  } finally {
    [remaining, isOverdue] = outer;
  }
}

/** Charges the render for some work. A step is about as much work as reading a field. */
export function spend(steps: number): void {
  remaining -= steps;
  if (remaining < 0) throw new LimitError('steps');
  if ((++charges & 0xff) === 0 && isOverdue?.()) throw new LimitError('time');
}

/**
 * Charges for one item of a walk over a value, and bounds its depth. A value may hold itself, or
 * one list a billion times.
 */
export function descend(depth: number): void {
  spend(2);
  if (depth > limits.nesting) throw new LimitError('nesting');
}

/**
 * Gives a test of whether the time is up. Steps give the same result on every machine, and this
 * catches work that they price too low. It counts processor time, so that a busy machine does not
 * fail a sound template.
 */
function stopwatch(): () => boolean {
  let began: number | undefined;
  let usage: NodeJS.CpuUsage | undefined;
  return () => {
    const elapsed = Date.now() - (began ??= Date.now());
    if (elapsed < 100) return false;
    usage ??= process.cpuUsage();
    if (elapsed <= limits.time * 1000) return false;
    const { user, system } = process.cpuUsage(usage);
    return user + system > limits.time * 1e6;
  };
}
