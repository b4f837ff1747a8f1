// What all request handlers share: the server's context, and wrappers that take a snapshot, find
// the document and log our own errors.
import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import type { Requests } from '../../../common/src/protocol';
import { documentOf, type Document } from '../features';
import type { Service } from '../service';
import { Converter, type Uris } from './convert';

/**
 * A handler that reads one snapshot. The editor sends these requests unasked, so a fault of ours
 * is logged and answered with nothing, not shown at every keystroke.
 */
export function guarded<Params, Result>(
  server: ServerContext,
  answer: (params: Params, convert: Converter) => Result | undefined,
): (params: Params, token: CancellationToken) => Result | null {
  return (params, token) => {
    throwIfCancelled(token);
    try {
      return answer(params, new Converter(server.service.snapshot(), server.uris)) ?? null;
    } catch (error) {
      if (error instanceof ResponseError) throw error;
      logInternalError(server.connection, error);
      return null;
    }
  };
}

/** Answers are worked out in one go, so only a request that still waits its turn can be dropped. */
export function throwIfCancelled(token: CancellationToken): void {
  if (token.isCancellationRequested) {
    throw new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.');
  }
}

/** A handler for one of helmfile's files. Any other document gets no answer. */
export function inDocument<Params extends { textDocument: { uri: string } }, Result>(
  server: ServerContext,
  answer: (document: Document, params: Params, convert: Converter) => Result | undefined,
) {
  return guarded(server, (params: Params, convert) => {
    const file = convert.uris.toFile(params.textDocument.uri);
    const document = file === undefined ? undefined : documentOf(convert.snapshot, file);
    return document && answer(document, params, convert);
  });
}

export function atPosition<Params extends TextDocumentPositionParams, Result>(
  server: ServerContext,
  answer: (
    document: Document,
    offset: number,
    convert: Converter,
    params: Params,
  ) => Result | undefined,
) {
  return inDocument(server, (document, params: Params, convert) => {
    const offset = convert.snapshot.lines(document.file).offsetAt(params.position);
    return answer(document, offset, convert, params);
  });
}

/** What every handler needs, from `initialize` on. */
export interface ServerContext {
  readonly connection: Connection;
  readonly capabilities: ClientCapabilities;
  /**
   * Whether the client is this package's own extension, which sends its settings as a
   * `ClientState`.
   */
  readonly isOurExtension: boolean;
  /** Set for our extension, and for any client once it has sent a `helmfile/…` request. */
  knowsOurMessages: boolean;
  readonly service: Service;
  readonly uris: Uris;
  /** The version of each open file. */
  readonly versions: Map<string, number>;
}

/** Writes a bug of our own to the client's log. */
export function logInternalError(connection: Connection, error: unknown): void {
  connection.console.error(error instanceof Error ? (error.stack ?? error.message) : String(error));
}

/**
 * Registers the handler of a custom request. Someone asked for it on purpose, so a failure goes
 * back to them as a message.
 */
export function onRequest<Method extends keyof Requests>(
  server: ServerContext,
  method: Method,
  answer: (params: Requests[Method][0]) => Requests[Method][1] | Promise<Requests[Method][1]>,
): void {
  server.connection.onRequest<unknown, void>(
    method,
    async (params: Requests[Method][0], token: CancellationToken): Promise<unknown> => {
      server.knowsOurMessages = true;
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
