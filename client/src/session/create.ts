// Creates a window's session, and subscribes its parts to one another.
import { join } from 'node:path';
import {
  CancellationError,
  commands,
  extensions,
  window,
  workspace,
  type ExtensionContext,
} from 'vscode';
import type { ClientState } from '../../../common/src/protocol';
import { ClusterError } from '../cluster/model/errors';
import { PreviewCache } from '../preview/cache';
import { helmProgram } from '../programs/command';
import { Leftovers } from '../recovery/leftovers';
import { RunQueue } from '../run/queue';
import { VirtualDocuments } from '../ui/documents';
import { Refusal, showFailure } from '../ui/notifications';
import { ReleasesTree } from '../ui/tree/provider';
import { ConnectedFacts } from './cluster-facts';
import { ClusterConnection } from './connection';
import { DeploymentStore } from './deployments';
import { LanguageServer } from './language-server';
import { LiveRows } from './live-rows';
import { ProgramVersion } from './program-version';
import { resolveUnknowns } from './resolve';
import type { Session } from './session';
import { onDidChangeSettings, programSettings, requireTrust, serverSettings } from './settings';
import { StoredState } from './stored-state';

export function createSession(context: ExtensionContext): Session {
  const log = window.createOutputChannel('Helmfile', { log: true });
  const stored = new StoredState(context.workspaceState);
  const module = context.asAbsolutePath(join('dist', 'helmfile-ls.js'));
  const server = new LanguageServer(module, log, () => clientState(session));
  const connection = new ClusterConnection(stored.slot('connected'));
  const live = new LiveRows(() => (connection.connected ? connection.clusters() : undefined));

  const session: Session = {
    context,
    log,
    stored,
    server,
    connection,
    live,
    deployments: new DeploymentStore(server),
    runs: new RunQueue(),
    leftovers: new Leftovers(() => connection.clusters(), stored.slot('runs.leftovers')),
    previews: new PreviewCache(),
    documents: new VirtualDocuments(),
    tree: new ReleasesTree(live, log),
    helmfile: new ProgramVersion(({ helmfile }) => ({ file: helmfile, args: ['--version'] })),
    helm: new ProgramVersion((programs) => ({
      file: helmProgram(programs, session.helmfile.version),
      args: ['version', '--short'],
    })),
    clusterFacts: new ConnectedFacts(live.clusters, () =>
      session.deployments.entries.flatMap(({ shown }) => shown.releases),
    ),
    own: (...disposables) => void context.subscriptions.push(...disposables),
    command: (name, handler) =>
      session.own(
        commands.registerCommand(`helmfileWorkspace.${name}`, (...args: unknown[]) =>
          reportingFailures(session, () => handler(...args)),
        ),
      ),
    requireTrust,
    programs() {
      requireTrust('Running helmfile or helm');
      return programSettings();
    },
    clusters: () => connection.clusters(),
    nameOf: (file) => workspace.asRelativePath(file),
    async resolveUnknowns(deployment) {
      const resolved = await resolveUnknowns(session, deployment);
      session.deployments.invalidate([deployment.entry]);
      return resolved;
    },
  };
  session.own(connection, session.deployments, session.documents, session.tree);
  connectParts(session);
  return session;
}

function connectParts(session: Session): void {
  const { server, deployments, connection, live, helmfile, helm, clusterFacts, runs, leftovers } =
    session;
  const reconfigure = () => {
    server.update();
    void helmfile.update();
    void helm.update();
  };
  session.own(
    server.onDidChange((entries) => deployments.invalidate(entries)),
    deployments.onDidChange(() => live.refresh()),
    deployments.onDidChange(() => rememberEntries(session)),
    connection.onDidChange(() => live.refresh()),
    connection.onDidChangeClusters((change) => {
      if (change === 'kubeconfig') live.forgetTargets();
      live.refresh();
    }),
    runs.onDidChange(() => runs.runs.forEach((run) => leftovers.record(run))),
    runs.onDidChange(() => {
      if (runs.runs.every(({ isOver }) => isOver)) clusterFacts.askAgain();
    }),
    clusterFacts,
    live.onDidChange(clusterFacts.request),
    clusterFacts.onDidChange(server.update),
    helmfile.onDidChange(server.update),
    helm.onDidChange(server.update),
    extensions.onDidChange(server.update),
    onDidChangeSettings(reconfigure),
    workspace.onDidGrantWorkspaceTrust(() => {
      reconfigure();
      live.refresh();
    }),
    // Someone who was told that a program is missing comes back after installing it.
    window.onDidChangeWindowState(({ focused }) => {
      for (const program of [helmfile, helm]) if (focused && program.missing) void program.update();
    }),
  );
}

function rememberEntries({ deployments, stored }: Session): void {
  const [slot, hasEntries] = [stored.slot('hadEntries'), deployments.entries.length > 0];
  if (deployments.problem === undefined && slot.get() !== hasEntries) void slot.set(hasEntries);
}

function clientState({ helmfile, helm, clusterFacts, stored }: Session): ClientState {
  return {
    trusted: workspace.isTrusted,
    helmfileVersion: helmfile.version,
    helmVersion: helm.version,
    clusters: clusterFacts.byContext,
    environments: stored.slot('environments').get(),
    otherYamlChecker:
      extensions.getExtension('redhat.vscode-yaml') !== undefined &&
      workspace.getConfiguration('yaml').get('validate') !== false,
    settings: serverSettings(),
  };
}

async function reportingFailures({ log }: Session, work: () => unknown): Promise<unknown> {
  try {
    return await work();
  } catch (error) {
    const expected = [Refusal, ClusterError, CancellationError].some(
      (kind) => error instanceof kind,
    );
    if (!expected) log.error(error instanceof Error ? error : String(error));
    showFailure(error, expected ? {} : { 'Show Log': () => log.show() });
    return undefined;
  }
}
