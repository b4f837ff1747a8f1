// The session: the state and services of one window, which every view and command is given.
import type { Disposable, ExtensionContext, LogOutputChannel } from 'vscode';
import type { Deployment } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/clusters';
import type { PreviewCache } from '../preview/cache';
import type { Programs } from '../programs/command';
import type { Leftovers } from '../recovery/leftovers';
import type { RunQueue } from '../run/queue';
import type { VirtualDocuments } from '../ui/documents';
import type { ReleasesTree } from '../ui/tree/provider';
import type { ConnectedFacts } from './cluster-facts';
import type { ClusterConnection } from './connection';
import type { DeploymentStore } from './deployments';
import type { LanguageServer } from './language-server';
import type { LiveRows } from './live-rows';
import type { ProgramVersion } from './program-version';
import type { StoredState } from './stored-state';

/** A family of views or commands is a function `registerX(session)`, called from extension.ts. */
export interface Session {
  readonly context: ExtensionContext;
  readonly log: LogOutputChannel;
  readonly server: LanguageServer;
  readonly deployments: DeploymentStore;
  readonly connection: ClusterConnection;
  readonly runs: RunQueue;
  readonly leftovers: Leftovers;
  readonly previews: PreviewCache;
  readonly stored: StoredState;
  readonly documents: VirtualDocuments;
  readonly tree: ReleasesTree;
  readonly live: LiveRows;
  readonly helmfile: ProgramVersion;
  readonly helm: ProgramVersion;
  readonly clusterFacts: ConnectedFacts;

  /**
   * Registers `helmfileWorkspace.<name>`. A `Refusal` that the handler throws is shown with its
   * buttons, a `CancellationError` is dropped, and anything else is logged and shown.
   */
  command(name: string, handler: (...args: unknown[]) => unknown): void;
  /** Disposes these when the extension is deactivated. */
  own(...disposables: Disposable[]): void;
  /** Throws a `Refusal` in Restricted Mode. `action` starts the sentence: `Syncing`. */
  requireTrust(action: string): void;
  /** How to run helmfile and helm now. Throws a `Refusal` in Restricted Mode. */
  programs(): Programs;
  /** The window's one cluster layer. Throws a `Refusal` in Restricted Mode. */
  clusters(): Clusters;
  /** A short name for a file, relative to the workspace. */
  nameOf(file: string): string;
  /**
   * Asks the real helmfile for its answer in place of our own load, after saying that this runs the
   * workspace's commands. Undefined if the user declines; throws a `Refusal` if helmfile fails.
   */
  resolveUnknowns(deployment: Deployment): Promise<Deployment | undefined>;
}
