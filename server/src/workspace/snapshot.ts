// The read-only view of the workspace that features work with. `service/take-snapshot.ts` makes
// one.
import type { ClientState, EntryOptions, Place } from '../../../common/src/protocol';
import type { ChartFinder } from '../charts';
import type { Files, Load } from '../state';
import type { Lines } from '../text/lines';
import type { Span } from '../text/spans';
import type { LoadRecord } from './load-record';

/**
 * The workspace at one moment. Its answers are worked out on demand. After the next change the
 * snapshot throws, and so do its `files` and entries, so a request takes one and keeps none across
 * an `await`. Paths are as `normalizePath` gives them.
 */
export interface Snapshot {
  /**
   * The disk with unsaved text laid over it. In Restricted Mode, all outside the workspace is
   * `hidden`.
   */
  readonly files: Files;
  readonly charts: ChartFinder;
  readonly folders: readonly string[];
  readonly client: ClientState;
  /** A file in a chart's archive has a text too, under a path that goes on from the archive's. */
  text(file: string): string | undefined;
  /** The lines of a file, or those of an empty text where the file cannot be read. */
  lines(file: string): Lines;
  /** A span as the protocol has it, with a native path and with lines and characters. */
  place(span: Span): Place;
  /** What a file is to helmfile. It is undefined for a file that no entry reads. */
  roleOf(file: string): FileRole | undefined;
  entries(): readonly EntryFile[];
  /** The entry at a path. It throws, with a message for the user, where nothing is there. */
  entry(path: string): EntryFile;
  /** The entries that read the file in some environment. */
  entriesOf(file: string): readonly EntryFile[];
}

/**
 * What a file is to helmfile. `state` includes bases, and `values` is any other file that a load or
 * a rule reads, except a `_*.tpl` partial.
 */
export type FileRole = 'state' | 'values' | 'partial';

/** A file or folder that helmfile is started on, as with `-f`. */
export interface EntryFile {
  /** A file, or a folder such as `helmfile.d`. */
  readonly file: string;
  readonly cwd: string;
  readonly options: EntryOptions;
  /**
   * The entry is an orphan: nothing that we can see includes it, yet its name does not say that it
   * is an entry. It was found by its content, or is open.
   */
  readonly orphan: boolean;
  /** The selected environment: the one that the user picked, else the one to start in. */
  environment(): string;
  /** The environments in use, with the selected one first. The user may leave some unchecked. */
  environments(): readonly string[];
  /**
   * Loads the entry, by default in the selected environment. The result is cached until a file that
   * it read changes.
   */
  load(environment?: string): Load;
  /** What is known of a load. In a large workspace, this is there when the load itself is not. */
  record(environment: string): LoadRecord;
}
