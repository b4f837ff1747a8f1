// Bounds one HTTP request in time, and turns its network failure into a sentence.
import { messageOf, textAt } from '../../util/untyped';
import { ClusterError } from '../model/errors';

/** The life of one request: what ends it, and how its failure reads. */
export class Exchange {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private timer?: NodeJS.Timeout;
  private timedOut = false;

  constructor(
    private readonly server: string,
    private readonly bound: number,
    private readonly signals: AbortSignal[],
  ) {
    for (const signal of signals) signal.addEventListener('abort', this.end);
    if (signals.some(({ aborted }) => aborted)) this.end();
  }

  /** Starts the time bound afresh. It is called whenever the server shows a sign of life. */
  readonly wait = (): void => {
    this.pause();
    this.timer = setTimeout(() => {
      this.timedOut = true;
      this.end();
    }, this.bound);
  };

  pause(): void {
    clearTimeout(this.timer);
  }

  readonly end = (): void => {
    this.pause();
    for (const signal of this.signals) signal.removeEventListener('abort', this.end);
    this.controller.abort();
  };

  explain(error: unknown): ClusterError {
    if (error instanceof ClusterError) return error;
    let cause = networkCauses[textAt(error, 'code')] ?? messageOf(error);
    if (this.timedOut) cause = `no answer in ${this.bound / 1000} seconds`;
    else if (this.signal.aborted) cause = 'the request was cancelled';
    return new ClusterError('unreachable', `Cannot reach ${this.server}: ${cause}.`);
  }
}

const unknownAuthority =
  'its certificate is from an unknown authority. Name that in the kubeconfig, as certificate-authority';

const networkCauses: Partial<Record<string, string>> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  ERR_STREAM_PREMATURE_CLOSE: 'the connection was cut',
  ENOTFOUND: 'its name is not known',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'there is no route to it',
  ENETUNREACH: 'there is no route to it',
  ETIMEDOUT: 'no answer',
  DEPTH_ZERO_SELF_SIGNED_CERT: unknownAuthority,
  SELF_SIGNED_CERT_IN_CHAIN: unknownAuthority,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: unknownAuthority,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: unknownAuthority,
};
