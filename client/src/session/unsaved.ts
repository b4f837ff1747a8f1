// Saves the files that helmfile is about to read. helmfile reads the disk while the server reads
// the editor's text, and before a run the two must agree.
import { CancellationError, workspace, type TextDocument } from 'vscode';
import type { Deployment } from '../../../common/src/protocol';
import { Refusal } from '../ui/notifications';
import { prompts } from '../ui/prompts';
import { readsFile } from './deployments';
import type { Session } from './session';

/** The documents with unsaved changes that a run of this deployment would read. */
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

/** Saves after asking the user, and throws a `CancellationError` if they decline. */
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
