// Handles the messages that `common/src/environments-protocol.ts` declares.
import type { ServerContext } from './requests';

export function serveEnvironments(server: ServerContext): void {
  void server;
}
