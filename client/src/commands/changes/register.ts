// Registers the commands about what a change of the files affects.
import type { Session } from '../../session/session';
import type { Viewer } from '../../ui/viewer';

export function registerChanges(session: Session, viewer: Viewer): void {
  void [session, viewer];
}
