import type { HelmStatus } from '../../cluster/release-types';
import type { Leftover } from '../removal/leftover';

/** Where one release of a run stands. Text in it is masked. */
export interface Progress {
  phase: 'waiting' | 'running' | 'done' | 'failed' | 'unchecked' | 'not-started';
  /** What it waits for, Helm's reason for its failure, why it did not start, or how it ended. */
  detail: string;
  /** In milliseconds since 1970. */
  startedAt?: number;
  endedAt?: number;
  /** Set where it ended in a status that blocks every sync. */
  stuck?: HelmStatus;
  /** Set once an uninstall has been checked. */
  leftovers?: Leftover[];
  /** Why the check for leftovers was not complete. */
  unverified?: string;
}

export function hasEnded({ phase }: Progress): boolean {
  return phase !== 'waiting' && phase !== 'running';
}
