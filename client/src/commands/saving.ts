import { CancellationError } from 'vscode';
import type { Deployment } from '../../../common/src/protocol';
import type { Session } from '../session/session';
import { saveAll, unsavedInputs } from '../session/unsaved';
import { prompts } from './prompts';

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
