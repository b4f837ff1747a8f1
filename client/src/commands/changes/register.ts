// Registers the commands about what a change of the files affects.
import type { Session } from '../../session/session';
import type { Viewer } from '../../ui/viewer';
import { registerReadersLens } from '../../views/editor/readers-lens';
import { showReaders } from './readers';
import { showChangesSince } from './show';

export function registerChanges(session: Session, viewer: Viewer): void {
  session.command('showChangesSince', (base) =>
    showChangesSince(session, viewer, typeof base === 'string' ? base : undefined),
  );
  session.command('showReaders', (file) => showReaders(session, String(file)));
  registerReadersLens(session);
}
