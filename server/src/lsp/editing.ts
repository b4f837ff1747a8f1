import type { ServerCapabilities } from 'vscode-languageserver/node';
import type { Session } from './session';

export function serveEditing(session: Session): ServerCapabilities {
  return session.capabilities && {};
}
