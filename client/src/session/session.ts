import type { Disposable, Event, ExtensionContext, LogOutputChannel } from 'vscode';
import type { Deployment, EntrySummary, Requests } from '../../../common/src/protocol';
import type { Clusters } from '../cluster/types';
import type { Programs } from '../programs/command';
import type { RunQueue } from '../run/queue';
import type { Documents } from '../views/documents';
import type { TreeExtensions } from '../views/tree/nodes';
import type { StoredState } from './stored-state';

/** What every family of commands is given. A family is a function `registerX(session)`. */
export interface Session {
  readonly context: ExtensionContext;
  readonly log: LogOutputChannel;
  readonly server: Server;
  readonly deployments: Deployments;
  readonly connection: Connection;
  readonly runs: RunQueue;
  readonly stored: StoredState;
  readonly documents: Documents;
  readonly tree: TreeExtensions;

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
   * Asks the real helmfile to fill the deployment's unknowns, after saying that this runs the
   * workspace's commands. Undefined if the user declines; throws a `Refusal` if helmfile fails.
   */
  resolveUnknowns(deployment: Deployment): Promise<Deployment | undefined>;
}

export interface Server {
  /** Waits for the server to start. The answer covers every edit made so far. */
  request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
  ): Promise<Requests[Method][1]>;
}

export interface LoadedEntry {
  summary: EntrySummary;
  /** The newest load, in the picked environment. Its `failures` say why helmfile would refuse. */
  latest: Deployment;
  /** What the tree shows: `latest`, or while that is broken the last good one. Never plan on it. */
  shown: Deployment;
}

export interface Deployments {
  readonly entries: readonly LoadedEntry[];
  readonly onDidChange: Event<void>;
  /** Resolves once `entries` has been loaded for the first time. */
  ready(): Promise<void>;
  /** Asks the server now. Without `environment`, the picked one. Plans start from this. */
  load(entry: string, environment?: string): Promise<Deployment>;
}

export interface Connection {
  /** Whether the user has allowed contact with clusters. Always false in Restricted Mode. */
  readonly connected: boolean;
  readonly onDidChange: Event<void>;
  /**
   * For a command that needs a cluster: running it counts as asking, so this connects, with no
   * question, and remembers that. Throws a `Refusal` in Restricted Mode.
   */
  connect(): Promise<void>;
}
