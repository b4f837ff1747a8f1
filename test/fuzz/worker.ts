// Runs the rounds that main.ts asks for, in a process that it can end when one hangs.
import { comparisonRound } from './comparison';
import type { Round } from './finding';
import { robustnessRound } from './robustness';

const rounds: Record<string, Round> = { robustness: robustnessRound, comparison: comparisonRound };

process.on('message', async ({ mode, seed }: { mode: string; seed: number }) => {
  process.send!(await rounds[mode]!(seed));
});
process.send!([]);
