import type { ClientState, EntryOptions, Place } from '../../../common/src/protocol';
import type { Files, Load } from '../state';
import type { Lines } from '../text/lines';
import type { Span } from '../text/spans';

/**
 * The workspace at one moment. Its answers are worked out on demand, and hold until the next
 * `await`, so a request takes one and keeps none. Paths are as `normalizePath` gives them.
 */
export interface Snapshot {
  /** Unsaved text over the disk. In Restricted Mode, all outside the workspace is `hidden`. */
  readonly files: Files;
  readonly folders: readonly string[];
  readonly client: ClientState;
  text(file: string): string | undefined;
  /** Those of an empty text where the file cannot be read. */
  lines(file: string): Lines;
  /** With a native path, as the protocol has it. */
  place(span: Span): Place;
  /** Undefined for a file that is none of helmfile's. */
  roleOf(file: string): Role | undefined;
  entries(): readonly Entry[];
  /** Throws, with a message for the user, where nothing is at the path. */
  entry(path: string): Entry;
  /** The entries that read the file in some environment. */
  entriesOf(file: string): readonly Entry[];
}

/** `state` includes bases. `values` is any other file that a load or a rule reads. */
export type Role = 'state' | 'values' | 'partial';

/** What helmfile is started on. */
export interface Entry {
  /** A file, or a folder such as `helmfile.d`. */
  readonly file: string;
  readonly cwd: string;
  readonly options: EntryOptions;
  /** Nothing that we can see includes it, but its name does not say that it is an entry. */
  readonly orphan: boolean;
  /** The one picked, else the one to start in. */
  environment(): string;
  /** Those that are checked, the selected one first. */
  environments(): readonly string[];
  /** Kept until a file that it read changes. By default in the selected environment. */
  load(environment?: string): Load;
}
