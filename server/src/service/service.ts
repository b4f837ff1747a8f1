// The interface of the language service, and the callbacks through which it reports.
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
import type { CheckListener } from './checking/background-checker';

/** All that a shell calls. It takes paths in any spelling, and checks by itself after each change. */
export interface Service {
  setFolders(folders: readonly string[]): void;
  setClientState(state: ClientState): void;
  /** Opens a document, or replaces its unsaved text. */
  setText(file: string, text: string): void;
  close(file: string): void;
  /** These files or folders were created, changed or deleted on disk. */
  filesChanged(paths: readonly string[]): void;
  /**
   * Looks at everything read so far for changes, for a client that watches no files. It is cheap.
   */
  recheckDisk(): void;
  /** Does what `recheckDisk` does, and also searches the folders again for entry files. */
  rediscover(): void;

  snapshot(): Snapshot;
  /** The diagnostics that were last published for a file. */
  diagnosticsOf(file: string): readonly Diagnostic[];
  /** Resolves once discovery has ended and the diagnostics of every environment are published. */
  settled(): Promise<void>;

  entries(): Promise<EntrySummary[]>;
  /**
   * `deployment`, `select` and `resolve` throw, with a message for the user, where the entry does
   * not exist.
   */
  deployment(params: DeploymentParams): Deployment;
  select(params: SelectParams): Selection;
  resolve(params: Resolution): Deployment;
  dispose(): void;
}

export interface ServiceOptions extends CheckListener {
  readonly folders: readonly string[];
  readonly client?: ClientState;
  /** The OS variables of the editor or the shell. */
  readonly variables: Variables;
  /**
   * Told of a file whose diagnostics changed. The list is empty when they are gone, and their spans
   * fit `snapshot`.
   */
  readonly onDiagnostics: (
    file: string,
    diagnostics: readonly Diagnostic[],
    snapshot: Snapshot,
  ) => void;
}
