// Show Live Manifests: works out which release is meant, by the editor or by asking.
import { Uri, window } from 'vscode';
import { groupBy } from '../../../../common/src/collections';
import type { Session } from '../../session/session';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';
import type { Viewer } from '../../ui/viewer';
import { LiveManifestViews } from '../../views/editor/live-manifests';
import { parseArguments } from '../choosing/arguments';
import { releaseOf } from './one-release';

const title = 'Show Live Manifests';

export function registerLiveManifests(session: Session, viewer: Viewer): void {
  const views = new LiveManifestViews(session, viewer);
  session.command('showLiveManifests', async (...args) => {
    const inEditor =
      parseArguments(args).kind === 'none' && (await releaseInEditor(session, args[0]));
    const { deployment, release } = inEditor || (await releaseOf(session, args, title));
    await views.show(deployment, release, !inEditor);
  });
}

/** The release that reads the file, or that is declared at the cursor. It asks among several. */
async function releaseInEditor(session: Session, clicked: unknown) {
  const editor = clicked instanceof Uri ? await editorOf(clicked) : window.activeTextEditor;
  if (editor?.document.uri.scheme !== 'file') return undefined;
  await session.deployments.ready();
  const { line, character } = editor.selection.active;
  const found = await session.server.request('helmfile/releasesAt', {
    file: editor.document.uri.fsPath,
    position: { line, character },
  });

  const items = [];
  for (const group of groupBy(found, (one) => `${one.environment}\n${one.entry}`).values()) {
    const [{ entry, environment }] = group as [(typeof group)[number]];
    const deployment = await session.deployments.load(entry, environment);
    const keys = new Set(group.map(({ release }) => release));
    for (const release of deployment.releases.filter(({ key }) => keys.has(key))) {
      const notes = [release.namespace, release.kubeContext, environment, session.nameOf(entry)];
      const description = plainLabel(notes.filter(Boolean).join(' · '));
      items.push({ label: plainLabel(release.name), description, deployment, release });
    }
  }
  if (items.length === 0) return undefined;
  return pickOne(items, { title, placeHolder: 'Choose a release', matchOnDescription: true });
}

/** A button in the title bar may belong to an editor that is not the active one. */
function editorOf(uri: Uri) {
  const editors = [window.activeTextEditor, ...window.visibleTextEditors];
  const shown = editors.find((editor) => editor?.document.uri.toString() === uri.toString());
  return window.showTextDocument(uri, { viewColumn: shown?.viewColumn, preview: false });
}
