// The panel of Compare Environments, which sends its page the table and keeps that current.
import { basename } from 'node:path';
import { Disposable, Uri, ViewColumn, window, type Webview, type WebviewPanel } from 'vscode';
import type { Deployment } from '../../../../common/src/protocol';
import { StatusSubscription } from '../../session/live-rows';
import type { Session } from '../../session/session';
import { showFailure } from '../../ui/notifications';
import { Batch } from '../../util/batch';
import { messageOf } from '../../util/untyped';
import { loadEnvironments } from './loading';
import { matchReleases, type Counterparts, type Declared } from './matching';
import type { FromPage, Table } from './messages';
import { tableRows, type LiveSource } from './table';

interface Loaded {
  deployments: Deployment[];
  matched: Counterparts[];
  problem?: string;
}

/** It loads files and watches clusters only while it can be seen. `choose` is told of a chosen cell. */
export function createEnvironmentsPanel(
  session: Session,
  file: string,
  choose: (chosen: Declared) => Promise<void>,
): WebviewPanel {
  const { live, connection, context } = session;
  const panel = window.createWebviewPanel(
    'helmfileWorkspace.environments',
    `Environments: ${basename(file)}`,
    ViewColumn.Active,
    {
      enableScripts: true,
      enableFindWidget: true,
      localResourceRoots: ['dist', 'media'].map((name) => Uri.joinPath(context.extensionUri, name)),
    },
  );
  const watches = new StatusSubscription(live);
  let loaded: Loaded | undefined;
  let [isOutdated, isLoading, isClosed] = [true, false, false];
  let sent = '';

  const reload = async () => {
    [isOutdated, isLoading] = [false, true];
    loaded = await loadEnvironments(session, file).then(
      (deployments) => ({ deployments, matched: matchReleases(deployments) }),
      (error: unknown) => ({ deployments: [], matched: [], problem: messageOf(error) }),
    );
    isLoading = false;
    if (!isClosed) batch.request();
  };
  const batch: Batch = new Batch(100, () => {
    if (!panel.visible) return watches.set([]);
    if (isOutdated && !isLoading) void reload();
    if (!loaded) return;
    const all = loaded.matched.flat();
    watches.set(all.map(({ deployment, release }) => live.rowOf(deployment, release).target));
    const table = tableOf(session, file, loaded);
    const text = JSON.stringify(table);
    if (text !== sent) void panel.webview.postMessage(table);
    sent = text;
  });
  const receive = async (message: FromPage) => {
    if (message.kind === 'connect') return connection.connect();
    if (message.kind === 'ready') {
      sent = '';
      return batch.request();
    }
    const chosen = loaded?.matched
      .flat()
      .find(
        ({ deployment, release }) =>
          deployment.environment === message.environment && release.key === message.key,
      );
    if (chosen) await choose(chosen);
  };

  const subscriptions = Disposable.from(
    session.deployments.onDidChange(() => {
      isOutdated = true;
      batch.request();
    }),
    live.onDidChange(batch.request),
    panel.onDidChangeViewState(batch.request),
    panel.webview.onDidReceiveMessage((message: FromPage) => receive(message).catch(showFailure)),
    batch,
    watches,
  );
  panel.onDidDispose(() => {
    isClosed = true;
    subscriptions.dispose();
  });
  panel.webview.html = page(panel.webview, context.extensionUri);
  return panel;
}

function tableOf(session: Session, file: string, loaded: Loaded): Table {
  const { deployments, matched } = loaded;
  const clusters = session.live.clusters();
  const source: LiveSource | undefined = clusters && {
    rowOf: (deployment, release) => session.live.rowOf(deployment, release),
    chartOf: (target) => clusters.statuses.chart(target),
  };
  return {
    heading: session.nameOf(file),
    note: loaded.problem ?? noteOn(loaded, !!clusters),
    canConnect: !clusters && session.connection.possible,
    columns: deployments.map(({ environment, failures }) => ({
      environment,
      problem: failures[0]?.message,
    })),
    rows: tableRows(deployments, matched, source),
  };
}

function noteOn({ deployments, matched }: Loaded, isConnected: boolean): string {
  if (deployments.length === 0) return 'This file is gone.';
  if (matched.length === 0) return 'No release is declared.';
  if (deployments.length === 1) return 'This file has only one environment.';
  const shown = isConnected
    ? 'The declared version, and below it what is installed.'
    : 'The declared versions.';
  return `${shown} Arrow keys move; Enter compares a release, or uses its version elsewhere.`;
}

/** The page holds no text of the user's, and only our own script and style sheet may load. */
function page(webview: Webview, root: Uri): string {
  const [style, script] = [
    Uri.joinPath(root, 'media', 'environments.css'),
    Uri.joinPath(root, 'dist', 'environments.js'),
  ].map((uri) => webview.asWebviewUri(uri).toString());
  const nonce = crypto.randomUUID();
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
    <link rel="stylesheet" href="${style}">
    <title>Environments</title>
  </head>
  <body>
    <header>
      <div><h1></h1><p id="note" role="status">Loading every environment…</p></div>
      <label><input type="checkbox"> Only those that differ</label>
      <button hidden title="Contacts the clusters of all these environments">Connect</button>
    </header>
    <main><table role="grid" aria-label="Releases by environment"><thead></thead><tbody></tbody></table><p id="empty" hidden>No release differs in its chart, its version or whether it is installed.</p></main>
    <script nonce="${nonce}" src="${script}"></script>
  </body>
</html>`;
}
