// Wires the workspace, the checkers, the publisher and the deployments into a `Service`.
import type * as protocol from '../../../common/src/protocol';
import type { Variables } from '../../../common/src/variables';
import type { Diagnostic } from '../rules';
import { nativePath, normalizePath } from '../text/paths';
import type { Snapshot } from '../workspace';
import type { EntryLoader } from '../workspace/entry-loader';
import { Workspace } from '../workspace/workspace';
import { type CheckListener, BackgroundChecker } from './checking/background-checker';
import { Checker } from './checking/checker';
import { Publisher } from './checking/publisher';
import { DeploymentProvider, environmentOf } from './deployments/provider';
import { takeSnapshot } from './take-snapshot';

/**
 * How many milliseconds changes on disk are gathered for, since a checkout or a build reports
 * thousands of paths in a burst.
 */
const burst = 20;

interface ServiceOptions extends CheckListener {
  readonly folders: readonly string[];
  readonly client?: protocol.ClientState;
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

/** All that a shell calls. It takes paths in any spelling, and checks by itself after each change. */
export type Service = ReturnType<typeof createService>;

export function createService(options: ServiceOptions) {
  const { variables, onError } = options;
  const workspace = new Workspace({ variables });
  const checker = new Checker(workspace, onError);
  const publisher = new Publisher(workspace, (file, diagnostics) =>
    options.onDiagnostics(file, diagnostics, takeSnapshot(workspace, checker)),
  );
  const background = new BackgroundChecker(workspace, checker, publisher, options);
  const deployments = new DeploymentProvider(workspace, checker, onError);
  let reported = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  function configure(folders: readonly string[], client = workspace.client): void {
    workspace.configure(folders, client);
    background.request();
  }

  function setText(path: string, text?: string): void {
    const file = normalizePath(path);
    if (text !== undefined) publisher.noteEdit(file);
    // A document is closed after it is saved or deleted, which no watcher may have told us yet.
    else refresh([file]);
    if (workspace.setText(file, text)) background.request();
  }

  function refresh(more: readonly string[] = []): void {
    clearTimeout(timer);
    const paths = new Set([...reported, ...more]);
    [reported, timer] = [new Set(), undefined];
    if (workspace.refresh(paths)) background.request();
    else if (!workspace.discovery.isDone) background.wake();
  }

  /**
   * Looks only at the paths on which one deployment rests, since the tree asks for hundreds in a row.
   * After a change it may rest on others, so then everything is looked at.
   */
  function refreshBehind(params: protocol.DeploymentParams): void {
    const paths = timer ? undefined : deployments.pathsBehind(params);
    if (paths && !workspace.refresh(new Set(), paths)) return;
    if (paths) background.request();
    refresh();
  }

  async function searched(): Promise<void> {
    if (timer) refresh();
    await background.loaded();
  }

  /** An entry that our own fault keeps from loading is listed too, so that helmfile can be asked. */
  function summarize(entry: EntryLoader): protocol.EntrySummary {
    const environment = environmentOf(entry);
    const summary = { file: nativePath(entry.file), cwd: nativePath(entry.cwd), environment };
    try {
      const [failing, orphan] = [entry.failing(), entry.orphan];
      return { ...summary, environments: entry.choices(), failing, unused: entry.unused(), orphan };
    } catch (error) {
      onError(error);
      return { ...summary, environments: [environment] };
    }
  }

  configure(options.folders, options.client);
  return {
    setFolders: (folders: readonly string[]) => configure(folders),
    setClientState: (client: protocol.ClientState) => configure(workspace.folders, client),
    /** Opens a document, or replaces its unsaved text. */
    setText,
    close: (file: string) => setText(file),
    /** These files or folders were created, changed or deleted on disk. */
    filesChanged(paths: readonly string[]): void {
      for (const path of paths) reported.add(normalizePath(path));
      timer ??= setTimeout(refresh, burst);
    },
    /** Looks at everything read so far for changes, for a client that watches no files. It is cheap. */
    recheckDisk: () => refresh(),
    /** Does what `recheckDisk` does, and also searches the folders again for entry files. */
    rediscover(): void {
      workspace.discovery.restart();
      refresh();
    },
    snapshot(): Snapshot {
      if (timer) refresh();
      return takeSnapshot(workspace, checker);
    },
    /** The diagnostics that were last published for a file. */
    diagnosticsOf(file: string): readonly Diagnostic[] {
      background.catchUp();
      return publisher.of(normalizePath(file));
    },
    /** Resolves once discovery has ended and the diagnostics of every environment and chart are published. */
    async settled(): Promise<void> {
      if (timer) refresh();
      await background.settled();
    },
    /** Resolves once every entry is known. An edit that spans the workspace must wait for that. */
    searched,
    /** In a large workspace this does not wait for every environment, and `onChanged` tells of the rest. */
    async entries(): Promise<protocol.EntrySummary[]> {
      if (timer) refresh();
      await background.listed();
      const summaries = checker.entriesSoon().map(summarize);
      return background.isGuessing
        ? summaries.map((one) => ({ ...one, provisional: true }))
        : summaries;
    },
    /**
     * A plan is made from a deployment, so this looks at the disk itself and never relies on a
     * watcher. Like `select` and `resolve`, it throws, with a message for the user, where the entry
     * does not exist.
     */
    deployment(params: protocol.DeploymentParams): protocol.Deployment {
      refreshBehind(params);
      return deployments.get(params);
    },
    select(params: protocol.SelectParams): protocol.Selection {
      refreshBehind(params);
      return deployments.select(params);
    },
    resolve(resolution: protocol.Resolution): protocol.Deployment {
      refresh();
      const resolved = deployments.resolve(resolution);
      options.onChanged([resolved.entry]);
      return resolved;
    },
    dispose(): void {
      clearTimeout(timer);
      background.stop();
    },
  };
}
