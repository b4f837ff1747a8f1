/**
 * What earlier loads of one entry worked out. Each result replaces the one before it in its slot,
 * so editing does not make the cache grow.
 */
export class LoadCache {
  /** Results that depend on their inputs alone, and so serve every environment. */
  readonly parses = new Map<string, CachedResult>();
  readonly environments = new Map<string, EnvironmentCache>();
}

export interface EnvironmentCache {
  /** The options that all of it was worked out under. */
  readonly signature: string;
  /** The last finished load. */
  load?: CachedWork;
  /** Both by the release's key. */
  readonly releaseValues: Map<string, CachedWork>;
  readonly releaseFindings: Map<string, CachedWork>;
}

interface CachedResult {
  readonly inputs: readonly unknown[];
  value: unknown;
}

/** A result, with all that it learnt from outside and the smaller results that it was made of. */
export interface CachedWork extends CachedResult {
  /** Absent while empty: there is one piece of work for each release and values file. */
  answers?: Set<RecordedAnswer>;
  steps?: Map<string, CachedWork>;
  /** It rests on something that its inputs and answers do not show, so it serves once. */
  isVolatile?: boolean;
}

export type Question = 'read' | 'stat' | 'list' | 'realPath' | 'variable';

export interface RecordedAnswer {
  /** The question and its subject in one. */
  readonly key: string;
  readonly question: Question;
  readonly subject: string;
  readonly answer: unknown;
}
