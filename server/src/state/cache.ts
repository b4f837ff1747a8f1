/**
 * What earlier loads of one entry worked out. Each result replaces the one before it in its slot,
 * so editing does not make the cache grow.
 */
export class LoadCache {
  /** Results that depend on their inputs alone, and so serve every environment. */
  readonly parses = new Map<string, Result>();
  readonly environments = new Map<string, EnvironmentCache>();
}

export interface EnvironmentCache {
  /** The options that all of it was worked out under. */
  readonly signature: string;
  /** The last finished load. */
  load?: Work;
  /** Both by the release's key. */
  readonly releaseValues: Map<string, Work>;
  readonly releaseFindings: Map<string, Work>;
}

export interface Result {
  readonly inputs: readonly unknown[];
  value: unknown;
}

/** A result, with all that it learnt from outside and the smaller results that it was made of. */
export interface Work extends Result {
  /** Absent while empty: there is one piece of work for each release and values file. */
  answers?: Set<Answered>;
  steps?: Map<string, Work>;
  /** It rests on something that its inputs and answers do not show, so it serves once. */
  isVolatile?: boolean;
}

export type Question = 'read' | 'stat' | 'list' | 'realPath' | 'variable';

export interface Answered {
  /** The question and its subject in one. */
  readonly key: string;
  readonly question: Question;
  readonly subject: string;
  readonly answer: unknown;
}

export function sameInputs(first: readonly unknown[], second: readonly unknown[]): boolean {
  return first.length === second.length && first.every((input, index) => input === second[index]);
}
