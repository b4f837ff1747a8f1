// Dims the template branches that the picked environment does not take.
import { window, type TextEditor } from 'vscode';
import { readsFile } from '../../session/deployments';
import type { Session } from '../../session/session';
import { isOn, onDidChangeSettings } from '../../session/settings';
import { rangeOf } from '../../ui/documents';
import { Batch } from '../../util/batch';
import { messageOf } from '../../util/untyped';

export function registerInactiveBranches(session: Session): void {
  const dimmed = window.createTextEditorDecorationType({ opacity: '0.5' });

  async function dim(editor: TextEditor): Promise<void> {
    const { uri, version } = editor.document;
    const file = uri.fsPath;
    const wanted =
      isOn('dimInactiveBranches') &&
      uri.scheme === 'file' &&
      session.deployments.entries.some(({ latest }) => readsFile(latest, file));
    const ranges = wanted ? await session.server.request('helmfile/inactiveRanges', { file }) : [];
    if (editor.document.version === version) editor.setDecorations(dimmed, ranges.map(rangeOf));
  }

  const batch = new Batch(50, () => {
    Promise.all(window.visibleTextEditors.map(dim)).catch((error) =>
      session.log.warn(`Could not dim inactive branches: ${messageOf(error)}`),
    );
  });
  session.own(
    dimmed,
    batch,
    session.deployments.onDidChange(batch.request),
    window.onDidChangeVisibleTextEditors(batch.request),
    onDidChangeSettings(batch.request),
  );
}
