// Where each release of a run stands, and how that is put into words.
import type { HelmStatus } from '../../cluster/model/releases';
import type { Leftover } from '../removal/leftover';

/** Where one release of a run stands. Text in it is masked, and may have several lines. */
export interface Progress {
  phase: 'waiting' | 'running' | 'done' | 'failed' | 'unchecked' | 'not-started';
  /** What it waits for (as in `for db`, which is shown after the word "waiting"), Helm's reason for its failure, why it did not start, or how it ended. */
  detail: string;
  /** Set where `detail` says what a running release is waiting for. */
  isHeldUp?: boolean;
  /** Set where it is done because nothing had to change, as for a destroy of what is not installed, or an apply with no difference. */
  wasUnchanged?: boolean;
  /** Set where someone else changed it right after our change. */
  wasOvertaken?: boolean;
  /** In milliseconds since 1970. */
  startedAt?: number;
  endedAt?: number;
  /** Set where it ended in a status that blocks every sync. */
  stuck?: HelmStatus;
  /** What an uninstall has left, as far as is known. While the release is running, some may yet go. */
  leftovers?: Leftover[];
  /** Why the check for leftovers was not complete. */
  unverified?: string;
  /** The release's tests, once Helm has been asked to run them. */
  tests?: TestResult[];
}

export interface TestResult {
  /** Such as `Pod web-test-connection`. */
  name: string;
  /** Helm runs no further test of a release once one has failed. */
  outcome: 'passed' | 'failed' | 'did not finish' | 'not run';
  milliseconds?: number;
}

/** Holds the progress of a run that has no releases, as an update of lock files. */
export const wholeRun = { id: '' };

export const stoppedReason = 'the run was stopped';

export function hasEnded({ phase }: Progress): boolean {
  return phase !== 'waiting' && phase !== 'running';
}

/** `failed: Helm's reason`, `destroyed, with 1 left behind`. */
export function describeProgress(progress: Progress): string {
  const { phase, detail, stuck } = progress;
  switch (phase) {
    case 'waiting':
      return `waiting ${detail}`.trim();
    case 'running':
      return detail || 'running';
    case 'done':
      return [detail, ...caveatsOf([progress])].join(', ');
    case 'failed':
      return [stuck ? `failed, stuck ${stuck}` : 'failed', detail].filter(Boolean).join(': ');
    case 'unchecked':
      return `could not be checked: ${detail}`;
    case 'not-started':
      return `not started: ${detail}`;
  }
}

/** What keeps a successful uninstall from being a plain success. */
export function caveatsOf(all: Progress[]): string[] {
  const leftovers = all.flatMap((progress) => progress.leftovers ?? []);
  const left = leftovers.filter(({ cause }) => cause !== 'unchecked').length;
  const blind = left < leftovers.length || all.some(({ unverified }) => unverified);
  return [
    ...(left > 0 ? [`with ${left} left behind`] : []),
    ...(blind ? ['but could not check that everything is gone'] : []),
  ];
}
