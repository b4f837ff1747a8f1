// Sends requests to the API server of one context, with its login, retries and time bounds.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Limiter } from '../../util/concurrency';
import type { ContextAccess } from '../config/access';
import { routeName } from '../config/proxy';
import { ClusterError, hasCode } from '../model/errors';
import type { Timings } from '../model/types';
import { readJson, statusError, textOf, type Channel, type ChannelResponse } from './channel';
import { Exchange } from './exchange';
import { http1Channel } from './http1';
import { Http2Channel, Http2Refused } from './http2';
import type { Credential } from './kubernetes.entry';
import { Login } from './login';

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  accept?: string;
  body?: unknown;
  /** By default JSON, which for a PATCH is a merge patch. */
  contentType?: string;
  /** Whether it cannot take effect twice, as with a precondition. By default only a GET is. */
  isRepeatable?: boolean;
  signal?: AbortSignal;
}

const requestsAtOnce = 16;
/** How often a server may ask to be tried again for one request. This is kubectl's number. */
const mostRetries = 10;

/** Requests to one context. Each has a time bound, and fails with a `ClusterError`. */
export class ApiConnection {
  readonly login: Login;
  private readonly closed = new AbortController();
  private readonly limiter = new Limiter(requestsAtOnce);
  private route?: { tls: Credential['tls']; channel: Channel };
  /** Whether it speaks HTTP/2, whose pings notice a dead connection while nothing is sent on it. */
  multiplexed: boolean;

  constructor(
    readonly access: ContextAccess,
    readonly timings: Timings,
  ) {
    setMaxListeners(0, this.closed.signal);
    this.login = new Login(access, timings, this.closed.signal);
    this.multiplexed = access.cluster.server.startsWith('https:');
  }

  json(request: ApiRequest): Promise<unknown> {
    return this.limiter.run(() => this.fetchJson(request));
  }

  /** Streams an answer that has no end and may be silent for long, such as a watch or a log. */
  async *stream(request: ApiRequest, onOpen?: () => void): AsyncIterable<string> {
    const exchange = this.startExchange(request);
    try {
      const response = await this.send(request, exchange);
      exchange.pause();
      onOpen?.();
      yield* textOf(response);
    } catch (error) {
      throw exchange.explain(error);
    } finally {
      exchange.end();
    }
  }

  close(): void {
    this.closed.abort();
  }

  private async fetchJson(request: ApiRequest): Promise<unknown> {
    const exchange = this.startExchange(request);
    try {
      const answer = await readJson(await this.send(request, exchange), exchange.wait);
      if (answer !== undefined) return answer;
      throw new ClusterError(
        'refused',
        `${this.access.cluster.server} sent no complete JSON answer.`,
      );
    } catch (error) {
      const failure = exchange.explain(error);
      // The queued requests fail too, or each would wait out the same bound, one after another.
      if (hasCode(failure, 'unreachable') && !request.signal?.aborted)
        this.limiter.rejectWaiting(failure);
      throw failure;
    } finally {
      exchange.end();
    }
  }

  private async send(request: ApiRequest, exchange: Exchange): Promise<ChannelResponse> {
    let renewed = false;
    let waited = 0;
    for (let retries = 0; ;) {
      // A login has its own, longer bound.
      exchange.pause();
      const { credential, fresh } = await this.login.credential();
      exchange.wait();
      const response = await this.transmit(request, credential, exchange.signal);
      if (response.status < 300) return response;
      const body = await readJson(response, exchange.wait);
      const delay = retryDelay(request, response) ?? Infinity;
      if (retries < mostRetries && waited + delay <= this.timings.request) {
        retries++;
        waited += delay;
        exchange.pause();
        await sleep(delay, undefined, { signal: exchange.signal });
        continue;
      }
      if (response.status !== 401) throw statusError(response.status, body);
      if (fresh || renewed) {
        const { context } = this.access;
        throw this.login.fail(
          `The cluster of "${context}" refused your credentials. Log in again.`,
        );
      }
      this.login.discard(credential);
      renewed = true;
    }
  }

  private async transmit(
    request: ApiRequest,
    credential: Credential,
    signal: AbortSignal,
  ): Promise<ChannelResponse> {
    const { method = 'GET', path, query = {}, accept = 'application/json', body } = request;
    const url = new URL(this.access.cluster.server + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const headers = {
      ...credential.headers,
      accept,
      'accept-encoding': 'gzip',
      'content-type':
        request.contentType ??
        (method === 'PATCH' ? 'application/merge-patch+json' : 'application/json'),
      'user-agent': 'helmfile-workspace',
    };
    const text = body === undefined ? undefined : JSON.stringify(body);
    try {
      return await this.channelFor(credential).send({ method, url, headers, body: text, signal });
    } catch (error) {
      if (!(error instanceof Http2Refused)) throw error;
      this.multiplexed = false;
      this.route = undefined;
      return this.transmit(request, credential, signal);
    }
  }

  private channelFor({ tls, dialer }: Credential): Channel {
    if (!this.route || !isDeepStrictEqual(this.route.tls, tls)) {
      const channel = this.multiplexed
        ? new Http2Channel(dialer, this.timings)
        : http1Channel(dialer);
      this.route = { tls, channel };
    }
    return this.route.channel;
  }

  private startExchange({ signal }: ApiRequest): Exchange {
    const signals = signal ? [signal, this.closed.signal] : [this.closed.signal];
    return new Exchange(routeName(this.access.cluster), this.timings.request, signals);
  }
}

/**
 * The wait in milliseconds after which the server wants a request again, if it may be sent again.
 * A 429 turns a request away unread, but a gateway may answer 503 for a write that went through.
 */
function retryDelay(request: ApiRequest, { status, headers }: ChannelResponse): number | undefined {
  const { method = 'GET', isRepeatable = method === 'GET' } = request;
  const seconds = headers['retry-after'] ?? '';
  const mayRetry = status === 429 || (status >= 500 && isRepeatable);
  return mayRetry && /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined;
}
