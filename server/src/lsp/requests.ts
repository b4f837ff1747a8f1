import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type TextDocumentPositionParams,
} from 'vscode-languageserver/node';
import { documentOf, type Document } from '../features';
import type { Converter } from './convert';
import { converterOf, logFault, type Session } from './session';

/**
 * A handler that reads one snapshot. The editor sends these requests unasked, so a fault of ours
 * is logged and answered with nothing, not shown at every keystroke.
 */
export function guarded<Params, Result>(
  session: Session,
  answer: (params: Params, convert: Converter) => Result | undefined,
): (params: Params, token: CancellationToken) => Result | null {
  return (params, token) => {
    throwIfCancelled(token);
    try {
      return answer(params, converterOf(session)) ?? null;
    } catch (error) {
      if (error instanceof ResponseError) throw error;
      logFault(session.connection, error);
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
  session: Session,
  answer: (document: Document, params: Params, convert: Converter) => Result | undefined,
) {
  return guarded(session, (params: Params, convert) => {
    const file = convert.uris.toFile(params.textDocument.uri);
    const document = file === undefined ? undefined : documentOf(convert.snapshot, file);
    return document && answer(document, params, convert);
  });
}

export function atPosition<Params extends TextDocumentPositionParams, Result>(
  session: Session,
  answer: (
    document: Document,
    offset: number,
    convert: Converter,
    params: Params,
  ) => Result | undefined,
) {
  return inDocument(session, (document, params: Params, convert) => {
    const offset = convert.snapshot.lines(document.file).offsetAt(params.position);
    return answer(document, offset, convert, params);
  });
}
