// What a run hands to each of its steps.
import type { RunHost } from '../../plan/model/host';
import type { Observation, Subject } from '../../plan/model/plan';
import type { PreparedPlan } from '../../plan/prepare';
import type { Keeper } from '../keeper/keeper';
import type { RunLog } from '../output/log';
import type { Progress } from './progress';

/** What the steps of one run share. */
export interface RunContext {
  host: RunHost;
  prepared: PreparedPlan;
  log: RunLog;
  keeper: Promise<Keeper>;
  /** By subject: what the user saw, or what an earlier step of this run left. */
  expected: Map<string, Observation>;
  /** Aborts on Stop: nothing more may start. */
  stopped: AbortSignal;
  /** Aborts on Interrupt: nothing more is waited for. */
  interrupted: AbortSignal;
  progressOf(subject: Subject): Progress;
  /** Masks the text, and keeps the times. */
  report(subject: Subject, progress: Progress): void;
  /** For trouble that belongs to no release. */
  reportProblem(problem: string): void;
  /** Says that a process has started or ended. */
  processesChanged(): void;
}
