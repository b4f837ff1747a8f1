// Handles the messages that `common/src/changes-protocol.ts` declares.
import type { ServerContext } from './requests';

export function serveChanges(server: ServerContext): void {
  void server;
}
