// Handles our own `helmfile/…` messages, which `common/src/protocol.ts` declares.
import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
} from 'vscode-languageserver/node';
import type { Notifications, Requests } from '../../../common/src/protocol';
import {
  documentOf,
  effectiveValues,
  explainSelector,
  inactiveBranches,
  renderedState,
} from '../features';
import { normalizePath } from '../text/paths';
import { throwIfCancelled, type ServerContext } from './requests';

export function serveCustomRequests(server: ServerContext): void {
  const { connection, service } = server;
  onRequest(connection, 'helmfile/entries', () => service.entries());
  onRequest(connection, 'helmfile/deployment', (params) => service.deployment(params));
  onRequest(connection, 'helmfile/select', (params) => service.select(params));
  onRequest(connection, 'helmfile/resolve', (params) => service.resolve(params));
  onRequest(connection, 'helmfile/explainSelector', (params) =>
    explainSelector(service.snapshot(), params),
  );
  onRequest(connection, 'helmfile/effectiveValues', (params) =>
    effectiveValues(service.snapshot(), params),
  );
  const documentAt = (file: string) => documentOf(service.snapshot(), normalizePath(file));
  onRequest(connection, 'helmfile/renderedState', ({ file }) => {
    const document = documentAt(file);
    return (document && renderedState(document)) ?? null;
  });
  onRequest(connection, 'helmfile/inactiveRanges', ({ file }) => {
    const document = documentAt(file);
    return document
      ? inactiveBranches(document).map((span) => document.snapshot.place(span).range)
      : [];
  });
}

export function notifyChanged(server: ServerContext, entries: string[]): void {
  const method: keyof Notifications = 'helmfile/changed';
  const params: Notifications[typeof method] = { entries };
  void server.connection.sendNotification(method, params);
  refreshInlayHints(server);
}

/**
 * Asks the client to fetch inlay hints again. A hint depends on other files and on the environment,
 * which the client cannot know.
 */
export function refreshInlayHints({ connection, capabilities }: ServerContext): void {
  if (!capabilities.workspace?.inlayHint?.refreshSupport) return;
  void connection.languages.inlayHint.refresh();
}

/**
 * Registers the handler of a custom request. Someone asked for it on purpose, so a failure goes
 * back to them as a message.
 */
function onRequest<Method extends keyof Requests>(
  connection: Connection,
  method: Method,
  answer: (params: Requests[Method][0]) => Requests[Method][1] | Promise<Requests[Method][1]>,
): void {
  connection.onRequest<unknown, void>(
    method,
    async (params: Requests[Method][0], token: CancellationToken): Promise<unknown> => {
      throwIfCancelled(token);
      try {
        return await answer(params);
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        throw new ResponseError(LSPErrorCodes.RequestFailed, message);
      }
    },
  );
}
