import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver/node';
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
