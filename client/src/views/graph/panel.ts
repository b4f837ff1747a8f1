// The dependency graph's panel, which sends releases and their statuses to the page.
import { basename } from 'node:path';
import { Disposable, Uri, ViewColumn, window, type Webview, type WebviewPanel } from 'vscode';
import type { Deployment } from '../../../../common/src/protocol';
import type { LoadedEntry } from '../../session/deployments';
import { StatusSubscription } from '../../session/live-rows';
import type { Session } from '../../session/session';
import { showPlace } from '../../ui/documents';
import { showFailure } from '../../ui/notifications';
import type { ReleaseRow, RowNote } from '../../ui/tree/nodes';
import { Batch } from '../../util/batch';
import { needsRecovery, shortStatus, statusAppearance } from '../release-status';
import { shortLabels } from '../short-names';
import type { FromPage, GraphSection, GraphStatus, ToPage } from './messages';

/**
 * The panel follows the entry's picked environment, and watches clusters only while it can be seen.
 */
export function createGraphPanel(session: Session, file: string): WebviewPanel {
  const { live, deployments, context } = session;
  const panel = window.createWebviewPanel(
    'helmfileWorkspace.graph',
    `Graph: ${basename(file)}`,
    ViewColumn.Active,
    {
      enableScripts: true,
      enableFindWidget: true,
      localResourceRoots: ['dist', 'media'].map((name) => Uri.joinPath(context.extensionUri, name)),
    },
  );
  const current = () => deployments.entries.find(({ summary }) => summary.file === file);
  const statusSubscription = new StatusSubscription(live);
  const zoom = session.stored.slot('graph.zoom');
  const sent = new Map<ToPage['kind'], string>();

  const send = (message: ToPage) => {
    const text = JSON.stringify(message);
    if (sent.get(message.kind) === text) return;
    // A redrawn graph has no statuses yet.
    if (message.kind === 'graph') sent.clear();
    sent.set(message.kind, text);
    void panel.webview.postMessage(message);
  };
  const batch = new Batch(50, () => {
    if (!panel.visible) return statusSubscription.set([]);
    const entry = current();
    const rows = entry?.shown.releases.map((release) => live.rowOf(entry.shown, release)) ?? [];
    statusSubscription.set(rows.map(({ target }) => target));
    send(graphOf(session, file, entry));
    send({ kind: 'statuses', statuses: rows.map((row) => statusOf(row, live.notesOf(row))) });
  });
  const receive = (message: FromPage) => {
    if (message.kind === 'zoom') return void zoom.set(message.zoom);
    if (message.kind === 'ready') {
      sent.clear();
      send({ kind: 'zoom', zoom: zoom.get() });
      return batch.request();
    }
    const release = current()?.shown.releases.find(({ key }) => key === message.key);
    if (release)
      showPlace(release.declaration, { viewColumn: ViewColumn.Beside }).catch(showFailure);
  };

  const subscriptions = Disposable.from(
    live.onDidChange(batch.request),
    panel.onDidChangeViewState(batch.request),
    panel.webview.onDidReceiveMessage(receive),
    batch,
    statusSubscription,
  );
  panel.onDidDispose(() => void subscriptions.dispose());
  panel.webview.html = page(panel.webview, context.extensionUri);
  return panel;
}

function graphOf(session: Session, file: string, entry: LoadedEntry | undefined): ToPage {
  const name = session.nameOf(file);
  if (!entry) return { kind: 'graph', heading: name, note: 'This file is gone.', sections: [] };
  const { shown, latest } = entry;
  const sections = sectionsOf(shown, (state) => session.nameOf(state));
  const [failure] = latest.failures;
  const note = failure
    ? `${shown === latest ? 'Incomplete' : 'Stale'}: ${failure.message}`
    : sections.length === 0
      ? 'No release is enabled in this environment.'
      : 'A sync goes from left to right, a destroy from right to left. Arrow keys move; Enter opens the declaration.';
  return { kind: 'graph', heading: `${name} · ${shown.environment}`, note, sections };
}

function statusOf(row: ReleaseRow, notes: RowNote[]): GraphStatus {
  const { key, installed } = row.release;
  const tone = notes.some(({ kind }) => kind === 'running')
    ? 'busy'
    : needsRecovery(row.status, notes)
      ? 'error'
      : notes.some(({ attention }) => attention)
        ? 'warning'
        : statusAppearance(row.status).tone;
  return { key, tone, text: shortStatus(row, notes) + (installed ? '' : ' · installed: false') };
}

/**
 * The page holds no text of the user's, and only the extension's own script and style sheet may
 * load.
 */
function page(webview: Webview, root: Uri): string {
  const address = (...path: string[]) =>
    webview.asWebviewUri(Uri.joinPath(root, ...path)).toString();
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address('media', 'graph.css')}">
    <title>Dependency graph</title>
  </head>
  <body>
    <header>
      <div><h1></h1><p id="note" role="status"></p></div>
      <button data-zoom="-" aria-label="Zoom out" title="Zoom out (-)">−</button>
      <button data-zoom="0" aria-label="Reset zoom" title="Reset zoom (0)">1:1</button>
      <button data-zoom="+" aria-label="Zoom in" title="Zoom in (+)">+</button>
    </header>
    <div id="scroller"><main></main></div>
    <script nonce="${nonce}" src="${address('dist', 'graph.js')}"></script>
  </body>
</html>`;
}

/** The enabled releases of each state file, in the order in which helmfile syncs the files. */
export function sectionsOf(deployment: Deployment, nameOf: (file: string) => string) {
  const labelOf = shortLabels(deployment.releases.map(({ name }) => name));
  return deployment.states.flatMap(({ key: state, file }): GraphSection[] => {
    const enabled = deployment.releases.filter((r) => r.state === state && r.enabled);
    const keys = new Set(enabled.map(({ key }) => key));
    const releases = enabled.map(({ key, name, namespace, needs }) => ({
      key,
      name,
      label: labelOf(name),
      namespace,
      needs: needs.filter((need) => keys.has(need)),
    }));
    return releases.length > 0 ? [{ title: nameOf(file), releases }] : [];
  });
}
