// The shape of what one load leaves for the next, so that an edit redoes only what it touched.
// `CachingReader` fills it, and decides what can be reused.

/**
 * What earlier loads of one entry worked out. Each result replaces the one before it in its slot,
 * so editing does not make the cache grow.
 */
export class LoadCache {
  readonly environments = new Map<string, EnvironmentCache>();

  constructor(readonly shared = new SharedCache()) {}
}

/** What serves every environment of every entry that is loaded with the same helmfile and variables. */
export class SharedCache {
  constructor(
    /** Parsed templates and plain YAML, by file and part. They depend on their text alone. */
    readonly parses = new Map<string, CachedResult>(),
  ) {}
}

export interface EnvironmentCache {
  /** The settings of the load, as JSON. A load with other settings starts a new cache. */
  readonly signature: string;
  /** The last finished load. */
  load?: CachedWork;
  /** The results of the functions of these names, each by the release's key. */
  readonly releaseValues: Map<string, CachedWork>;
  readonly releaseFiles: Map<string, CachedWork>;
  readonly releaseLoadNotes: Map<string, CachedWork>;
}

interface CachedResult {
  readonly inputs: readonly unknown[];
  value: unknown;
}

/** A result, with all that it learnt from outside and the smaller results that it was made of. */
export interface CachedWork extends CachedResult {
  /**
   * What it asked of the disk and the OS. This and `steps` stay absent while empty to save memory,
   * as there is one piece of work for each release and values file.
   */
  answers?: Set<RecordedAnswer>;
  steps?: Map<string, CachedWork>;
  /** Set where the result depends on more than its inputs and answers, so it is never reused. */
  isVolatile?: boolean;
}

export type Question = 'read' | 'stat' | 'list' | 'realPath' | 'variable';

export interface RecordedAnswer {
  /** The question and its subject, joined to serve as the key of a map. */
  readonly key: string;
  readonly question: Question;
  readonly subject: string;
  readonly answer: unknown;
}
