import { CancellationError, workspace, type TextDocument } from 'vscode';
import type { Deployment } from '../../../common/src/protocol';
import { Refusal } from '../ui/notifications';
import { prompts } from '../ui/prompts';
import { readsFile } from './deployments';
import type { Session } from './session';

/** helmfile reads the disk, and the server the editor's text: before a run the two must agree. */
export function unsavedInputs(deployment: Deployment): TextDocument[] {
  return workspace.textDocuments.filter(
    ({ isDirty, isUntitled, uri }) => isDirty && !isUntitled && readsFile(deployment, uri.fsPath),
  );
}

export async function saveAll(documents: TextDocument[]): Promise<void> {
  for (const document of documents) {
    if (!document.isDirty || (await document.save())) continue;
    throw new Refusal(
      `${workspace.asRelativePath(document.uri.fsPath)} could not be saved, so nothing ran.`,
    );
  }
}

/** Asks first, and throws a `CancellationError` if the user declines. */
export async function saveInputs(session: Session, deployment: Deployment): Promise<void> {
  const unsaved = unsavedInputs(deployment);
  if (unsaved.length === 0) return;
  const names = unsaved.map(({ uri }) => `• ${session.nameOf(uri.fsPath)}`);
  const detail = ['helmfile reads these from the disk:', ...names].join('\n');
  if (!(await prompts.ask('Save your changes first?', detail, ['Save and Continue']))) {
    throw new CancellationError();
  }
  await saveAll(unsaved);
}
