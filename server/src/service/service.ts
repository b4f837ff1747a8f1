import type {
  ClientState,
  Deployment,
  DeploymentParams,
  EntrySummary,
  Resolution,
  Selection,
  SelectParams,
} from '../../../common/src/protocol';
import type { Variables } from '../../../common/src/variables';
import type { Diagnostic } from '../rules';
import type { Snapshot } from '../workspace';

/** All that a shell calls. It takes paths in any spelling, and checks by itself after each change. */
export interface Service {
  setFolders(folders: readonly string[]): void;
  setClientState(state: ClientState): void;
  /** Opens a document, or replaces its unsaved text. */
  setText(file: string, text: string): void;
  close(file: string): void;
  /** These files or folders were created, changed or deleted on disk. */
  filesChanged(paths: readonly string[]): void;
  /** For a client that watches no files: looks at everything read so far for changes. Cheap. */
  recheckDisk(): void;
  /** The same, and also searches the folders again for entry files. */
  rediscover(): void;

  snapshot(): Snapshot;
  /** Those last published for the file. */
  diagnosticsOf(file: string): readonly Diagnostic[];
  /** Resolves once discovery has ended and the diagnostics of every environment are published. */
  settled(): Promise<void>;

  entries(): Promise<EntrySummary[]>;
  /** These three throw, with a message for the user, where `entry` does not exist. */
  deployment(params: DeploymentParams): Deployment;
  select(params: SelectParams): Selection;
  resolve(params: Resolution): Deployment;
  dispose(): void;
}

export interface ServiceOptions {
  readonly folders: readonly string[];
  readonly client?: ClientState;
  /** The OS variables of the editor or the shell. */
  readonly variables: Variables;
  /** A file's diagnostics changed; empty when they are gone. Their spans fit `snapshot`. */
  readonly onDiagnostics: (
    file: string,
    diagnostics: readonly Diagnostic[],
    snapshot: Snapshot,
  ) => void;
  /** For `helmfile/changed`, with native paths. */
  readonly onChanged: (entries: string[]) => void;
  /** A fault of our own, which spoiled one load or rule and nothing else. */
  readonly onError: (error: unknown) => void;
}
