// The custom messages about what a change of the files affects.
import type { Place } from './places';

/** A git revision, told as what differs from the files on disk. Any other file is the same in it. */
export interface Revision {
  /** The top folder of the repository, with links resolved. */
  top: string;
  commit: string;
  files: RevisionFile[];
}

/** `path` starts at the top, and has forward slashes. */
export type RevisionFile = { path: string } & (
  | { kind: 'file'; base64: string }
  /** Every link is listed, since one that is the same may lead to a file that is not. */
  | { kind: 'link'; target: string; isSame: boolean }
  /** A file or a folder that the revision does not have. */
  | { kind: 'absent' }
  /** It may differ, and git cannot give it without a filter or a fetch. */
  | { kind: 'unknown' }
);

/** `unknown` is what people are shown as "may have changed". */
export type ChangeKind =
  'added' | 'removed' | 'enabled' | 'disabled' | 'moved' | 'changed' | 'unknown';

export interface ReleaseIdentity {
  name: string;
  namespace: string;
  kubeContext: string;
}

/** What has happened to one release in one environment. */
export interface ReleaseChange extends ReleaseIdentity {
  environment: string;
  change: ChangeKind;
  /** The state file that declares it, from the top of the repository. */
  file: string;
  /** What a moved release was. */
  from?: ReleaseIdentity | undefined;
  /** A sync leaves the release, or what it was before its move, installed. */
  leftInstalled: boolean;
  /** Its chart, version, options and hooks. */
  settings: Difference[];
  values: Difference[];
  /** Absent where a chart is not at hand. */
  objects?: ObjectDifference[] | undefined;
  /** Sentences: why it may have changed, or what a sync will do. */
  notes: string[];
  /** Absent where a sync has nothing to do for it, or no selector can name it. */
  selector?: string | undefined;
}

/** Each side is one line of text, and is absent where the key is not set. */
export interface Difference {
  key: string;
  before?: string | undefined;
  after?: string | undefined;
}

export interface ObjectDifference {
  change: 'added' | 'removed' | 'changed';
  kind: string;
  name: string;
  /** The paths of the fields that differ. */
  fields: string[];
  /** The manifests, in which nothing is masked. */
  before?: string | undefined;
  after?: string | undefined;
}

/** Values are masked by their keys and origins. The client hides `secrets` in all other text. */
export interface ChangeReport {
  /** Those that were compared. */
  environments: string[];
  changes: ReleaseChange[];
  /** Why some of the present files do not load. The report is then incomplete. */
  problems: string[];
  /** What the comparison could not see. */
  notes: string[];
  /** Where a sync with the selectors acts on more or fewer releases than the changed ones. */
  selectorNotes: string[];
  secrets: string[];
}

/** A release that reads a values file. */
export interface FileReader {
  name: string;
  namespace: string;
  environment: string;
  /** Set where the file gives state values, which the release's templates may or may not use. */
  asStateValues: boolean;
  declaration: Place;
}

/** Client to server: each method's parameters and result. */
export interface ChangeRequests {
  /** Compares the files, unsaved text included, with a revision that the client has read. */
  'helmfile/changes': [params: Revision, result: ChangeReport];
  'helmfile/readersOf': [params: { file: string }, result: FileReader[]];
}
