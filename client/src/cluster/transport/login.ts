// Keeps the credential of one context, and logs in again when it has expired.
import { messageOf } from '../../util/untyped';
import type { ContextAccess } from '../config/access';
import { ClusterError } from '../model/errors';
import type { Timings } from '../model/types';
import type { Credential } from './kubernetes.entry';

/**
 * The credential of one context. Requests share one login, and after a failed one none is started
 * until `retry`, since each may open a browser or lock an account.
 */
export class Login {
  private current?: Credential;
  private pending?: Promise<Credential>;
  private failure?: ClusterError;

  constructor(
    private readonly access: ContextAccess,
    private readonly timings: Timings,
    private readonly signal: AbortSignal,
  ) {}

  /** `fresh` is set if it was issued for this request, so that a refusal of it is final. */
  async credential(): Promise<{ credential: Credential; fresh: boolean }> {
    if (this.failure) throw this.failure;
    if (this.current && this.current.expiresAt > Date.now()) {
      return { credential: this.current, fresh: false };
    }
    this.pending ??= this.logIn().finally(() => (this.pending = undefined));
    return { credential: await this.pending, fresh: true };
  }

  discard(credential: Credential): void {
    if (this.current === credential) this.current = undefined;
  }

  fail(message: string): ClusterError {
    this.current = undefined;
    return (this.failure = new ClusterError('login', message));
  }

  retry(): void {
    this.failure = undefined;
  }

  private async logIn(): Promise<Credential> {
    try {
      const { logIn } = await import('./kubernetes.entry');
      return (this.current = await logIn(this.access, this.timings.login, this.signal));
    } catch (error) {
      throw this.fail(`Could not log in to "${this.access.context}". ${messageOf(error)}`);
    }
  }
}
