// The one error type of the cluster layer. Callers branch on its code, never on its message.
export type ClusterErrorCode =
  /** The kubeconfig or a `HELM_*` variable cannot be used. */
  | 'configuration'
  /** The context names another server than the caller saw. */
  | 'moved'
  | 'login'
  | 'unreachable'
  | 'forbidden'
  | 'not-found'
  | 'conflict'
  /** A watch's resource version is no longer kept. */
  | 'expired'
  | 'damaged'
  /** Any other refusal by the server. */
  | 'refused';

/** The message is a sentence for the user, and holds no credential. */
export class ClusterError extends Error {
  constructor(
    readonly code: ClusterErrorCode,
    message: string,
    /** The HTTP status, where the server answered. */
    readonly status?: number,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: ClusterErrorCode[]): boolean {
  return error instanceof ClusterError && codes.includes(error.code);
}

/** Turns a 404 into undefined. */
export async function orNothing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasCode(error, 'not-found')) return undefined;
    throw error;
  }
}
