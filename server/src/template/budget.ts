// The steps that the current render may still take. A render never waits, so one count serves all.
import { LimitError, LIMITS } from './faults';

let remaining = Infinity;

export function withBudget<T>(work: () => T): T {
  const outer = remaining;
  remaining = LIMITS.steps;
  try {
    return work();
  } finally {
    remaining = outer;
  }
}

export function spend(steps: number): void {
  remaining -= steps;
  if (remaining < 0) throw new LimitError('steps');
}

/** For each item of a walk over a value, which may hold itself, or one list a billion times. */
export function descend(depth: number): void {
  spend(2);
  if (depth > LIMITS.nesting) throw new LimitError('nesting');
}
