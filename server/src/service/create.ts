// Wires the workspace, the checkers, the publisher and the deployments into a `Service`.
import type { Deployment, DeploymentParams, EntrySummary } from '../../../common/src/protocol';
import { nativePath, normalizePath } from '../text/paths';
import type { Snapshot } from '../workspace';
import type { EntryLoader } from '../workspace/entry-loader';
import { Workspace } from '../workspace/workspace';
import { BackgroundChecker } from './checking/background-checker';
import { Checker } from './checking/checker';
import { Publisher } from './checking/publisher';
import { DeploymentProvider } from './deployments/provider';
import type { Service, ServiceOptions } from './service';
import { takeSnapshot } from './take-snapshot';

/**
 * How many milliseconds changes on disk are gathered for, since a checkout or a build reports
 * thousands of paths in a burst.
 */
const burst = 20;

export function createService(options: ServiceOptions): Service {
  const { variables, onError } = options;
  const workspace = new Workspace({ variables });
  const checker = new Checker(workspace, onError);
  const publisher = new Publisher(workspace, (file, diagnostics) =>
    options.onDiagnostics(file, diagnostics, takeSnapshot(workspace, checker)),
  );
  const background = new BackgroundChecker(workspace, checker, publisher, options);
  const deployments = new DeploymentProvider(workspace, checker);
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

  function snapshot(): Snapshot {
    if (timer) refresh();
    return takeSnapshot(workspace, checker);
  }

  /**
   * A plan is made from a deployment, so this looks at the disk itself and never relies on a
   * watcher.
   */
  function deployment(params: DeploymentParams): Deployment {
    refresh();
    return deployments.get(params);
  }

  /** An entry that our own fault keeps from loading must not take the others with it. */
  function summarize(entry: EntryLoader): EntrySummary[] {
    try {
      const [file, cwd] = [nativePath(entry.file), nativePath(entry.cwd)];
      return [{ file, cwd, environments: entry.choices(), environment: entry.environment() }];
    } catch (error) {
      onError(error);
      return [];
    }
  }

  async function settled(): Promise<void> {
    if (timer) refresh();
    await background.settled();
  }

  configure(options.folders, options.client);
  return {
    setFolders: (folders) => configure(folders),
    setClientState: (client) => configure(workspace.folders, client),
    setText,
    close: (file) => setText(file),
    filesChanged(paths) {
      for (const path of paths) reported.add(normalizePath(path));
      timer ??= setTimeout(refresh, burst);
    },
    recheckDisk: () => refresh(),
    rediscover() {
      workspace.discovery.restart();
      refresh();
    },
    snapshot,
    diagnosticsOf(file) {
      background.catchUp();
      return publisher.of(normalizePath(file));
    },
    settled,
    async entries() {
      await settled();
      return checker.entries().flatMap(summarize);
    },
    deployment,
    select(params) {
      refresh();
      return deployments.select(params);
    },
    resolve(resolution) {
      refresh();
      const resolved = deployments.resolve(resolution);
      options.onChanged([resolved.entry]);
      return resolved;
    },
    dispose() {
      clearTimeout(timer);
      background.stop();
    },
  };
}
