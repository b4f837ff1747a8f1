import { workspace, type TextDocument } from 'vscode';
import type { Deployment } from '../../../common/src/protocol';
import { Refusal } from '../views/notify';
import { reads } from './loads';

/** helmfile reads the disk, and the server the editor's text: before a run the two must agree. */
export function unsavedInputs(deployment: Deployment): TextDocument[] {
  return workspace.textDocuments.filter(
    ({ isDirty, isUntitled, uri }) => isDirty && !isUntitled && reads(deployment, uri.fsPath),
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
