import { CancellationError, workspace } from 'vscode';
import type { Deployment } from '../../../../server/src/protocol';
import { reads } from '../../session/loads';
import type { Session } from '../../session/session';
import { Refusal } from '../../views/notify';
import { prompts } from './prompts';

/** helmfile reads the disk, and the plan is made from the editor's text: the two must agree. */
export async function saveInputs(session: Session, deployment: Deployment): Promise<void> {
  const unsaved = workspace.textDocuments.filter(
    ({ isDirty, isUntitled, uri }) => isDirty && !isUntitled && reads(deployment, uri.fsPath),
  );
  if (unsaved.length === 0) return;
  const names = unsaved.map(({ uri }) => `• ${session.nameOf(uri.fsPath)}`);
  const detail = ['helmfile reads these from the disk:', ...names].join('\n');
  if (!(await prompts.ask('Save your changes first?', detail, ['Save and Continue']))) {
    throw new CancellationError();
  }
  for (const document of unsaved) {
    if (!document.isDirty || (await document.save())) continue;
    throw new Refusal(`${session.nameOf(document.uri.fsPath)} could not be saved, so nothing ran.`);
  }
}
