import type { Deployment, DeploymentParams, EntrySummary } from '../../../common/src/protocol';
import { nativePath, normalizePath } from '../text/paths';
import type { LoadedEntry } from '../workspace/entry';
import { Workspace } from '../workspace/workspace';
import { Checker } from './checker';
import { Deployments } from './deployments';
import { Diagnoses } from './diagnoses';
import { Publisher } from './publisher';
import type { Service, ServiceOptions } from './service';

/** In milliseconds. A checkout or a build reports thousands of paths in a burst. */
const burst = 20;

export function createService(options: ServiceOptions): Service {
  const { variables, onError } = options;
  const diagnoses: Diagnoses = new Diagnoses(() => workspace, onError);
  const check = diagnoses.diagnose.bind(diagnoses);
  const workspace = new Workspace({ variables, check, onError });
  const publisher = new Publisher(workspace, options.onDiagnostics);
  const checker = new Checker(workspace, diagnoses, publisher, options);
  const deployments = new Deployments(workspace, diagnoses);
  let reported = new Set<string>();
  let timer: NodeJS.Timeout | undefined;

  function configure(folders: readonly string[], client = workspace.client): void {
    workspace.configure(folders, client);
    checker.request();
  }

  function setText(path: string, text?: string): void {
    const file = normalizePath(path);
    if (text !== undefined) publisher.noteEdit(file);
    // A document is closed after it is saved or deleted, which no watcher may have told us yet.
    else refresh([file]);
    if (workspace.setText(file, text)) checker.request();
  }

  function refresh(more: readonly string[] = []): void {
    clearTimeout(timer);
    const paths = new Set([...reported, ...more]);
    [reported, timer] = [new Set(), undefined];
    if (workspace.refresh(paths)) checker.request();
    else if (!workspace.discovery.isDone) checker.wake();
  }

  function snapshot(): Workspace {
    if (timer) refresh();
    return workspace;
  }

  /** A plan is made of this, so it never relies on a watcher. */
  function deployment(params: DeploymentParams): Deployment {
    refresh();
    return deployments.get(params);
  }

  /** An entry that our own fault keeps from loading must not take the others with it. */
  function summarize(entry: LoadedEntry): EntrySummary[] {
    try {
      const [file, cwd] = [nativePath(entry.file), nativePath(entry.cwd)];
      return [{ file, cwd, environments: entry.choices(), environment: entry.environment() }];
    } catch (error) {
      onError(error);
      return [];
    }
  }

  async function settled(): Promise<void> {
    snapshot();
    await checker.settled();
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
      checker.catchUp();
      return publisher.of(normalizePath(file));
    },
    settled,
    async entries() {
      await settled();
      return workspace.entries().flatMap(summarize);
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
      checker.stop();
    },
  };
}
