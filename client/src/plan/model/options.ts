// Checks the options of a run as a user wrote them.
import { cascades, type RunOptions } from './plan';

export type OptionOverrides = Partial<Omit<RunOptions, 'args'>>;

const count = (value: unknown) => Number.isSafeInteger(value) && Number(value) >= 0;
const flag = (value: unknown) => typeof value === 'boolean';

const checks: Record<keyof OptionOverrides, [test: (value: unknown) => boolean, expected: string]> =
  {
    concurrency: [count, 'a whole number, or 0 for no limit'],
    includeNeeds: [flag, 'true or false'],
    wait: [flag, 'true or false'],
    timeout: [count, 'a whole number of seconds'],
    cascade: [
      (value) => value === '' || cascades.some((cascade) => cascade === value),
      `one of ${cascades.join(', ')}`,
    ],
    skipDeps: [flag, 'true or false'],
  };

export const optionNames = Object.keys(checks);

/** The options among what a user wrote, in settings, a key binding or a task, or the first fault. */
export function readOptions(
  written: Record<string, unknown>,
): { overrides: OptionOverrides; fault?: never } | { fault: { name: string; expected: string } } {
  const given = Object.entries(checks).filter(([name]) => written[name] !== undefined);
  const bad = given.find(([name, [test]]) => !test(written[name]));
  if (bad) return { fault: { name: bad[0], expected: bad[1][1] } };
  return { overrides: Object.fromEntries(given.map(([name]) => [name, written[name]])) };
}
