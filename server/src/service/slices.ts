// Runs long work in slices, so that messages are answered in between.
import { setImmediate } from 'node:timers/promises';

/** The most milliseconds that work goes on before messages are read. */
export const slice = 5;

/**
 * A message takes several turns of the event loop to be read, handled and answered. With one turn
 * between slices, it would wait for a slice at each of them.
 */
const turns = 8;

export async function letMessagesThrough(): Promise<void> {
  for (let turn = 0; turn < turns; turn++) await setImmediate();
}

/** Gives undefined once `isWanted` is false. That is asked after each pause, since only a message can change it. */
export async function inSlices<Result>(
  work: Iterator<unknown, Result, undefined>,
  isWanted: () => boolean,
): Promise<{ result: Result } | undefined> {
  while (isWanted()) {
    const end = performance.now() + slice;
    do {
      const step = work.next();
      if (step.done) return { result: step.value };
    } while (performance.now() < end);
    await letMessagesThrough();
  }
  return undefined;
}
