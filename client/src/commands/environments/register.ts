// Registers the commands about how environments differ.
import type { Session } from '../../session/session';
import type { Viewer } from '../../ui/viewer';

export function registerEnvironments(session: Session, viewer: Viewer): void {
  void [session, viewer];
}
