// Sends requests over a pool of HTTP/2 sessions, and pings them to notice a dead server.
import type { ClientHttp2Session } from 'node:http2';
import type { TLSSocket } from 'node:tls';
import { messageOf } from '../../util/untyped';
import type { Timings } from '../model/types';
import {
  idleMilliseconds,
  type Channel,
  type ChannelRequest,
  type ChannelResponse,
  type Dialer,
} from './channel';

/** API servers allow 100 or more. A stream past the limit would wait behind endless watches. */
const streamsPerSession = 90;
const windowBytes = 4 * 1024 * 1024;

export class Http2Refused extends Error {}

interface PooledSession {
  session: Promise<ClientHttp2Session>;
  streams: number;
}

/**
 * As in kubectl, all watches share a connection, and pings find out when it has died silently. A
 * quiet watch then costs no request.
 */
export class Http2Channel implements Channel {
  private readonly pool = new Set<PooledSession>();

  constructor(
    private readonly dialer: Dialer,
    private readonly timings: Timings,
  ) {}

  async send(request: ChannelRequest): Promise<ChannelResponse> {
    try {
      return await this.sendOnce(request);
    } catch (error) {
      // A server that sheds a connection promises that it has not started on what it refuses.
      if (!/REFUSED_STREAM|GOAWAY/.test(messageOf(error))) throw error;
      return this.sendOnce(request);
    }
  }

  private async sendOnce(request: ChannelRequest): Promise<ChannelResponse> {
    const pooled =
      [...this.pool].find(({ streams }) => streams < streamsPerSession) ?? this.open(request.url);
    pooled.streams++;
    try {
      const response = await exchange(await pooled.session, request);
      if (response.body.closed) pooled.streams--;
      else response.body.once('close', () => pooled.streams--);
      return response;
    } catch (error) {
      pooled.streams--;
      throw error;
    }
  }

  private open(url: URL): PooledSession {
    const pooled = { session: this.handshake(url), streams: 0 };
    const retire = () => this.pool.delete(pooled);
    this.pool.add(pooled);
    pooled.session.then((session) => {
      session.on('error', retire).on('goaway', retire).on('close', retire);
      this.supervise(session, pooled);
    }, retire);
    return pooled;
  }

  private async handshake(url: URL): Promise<ClientHttp2Session> {
    // This module is slow to load, and a window that never connects has no use for it.
    const http2 = await import('node:http2');
    const bound = AbortSignal.timeout(this.timings.request);
    const socket = (await this.dialer.open(['h2', 'http/1.1'], bound)) as TLSSocket;
    if (socket.alpnProtocol !== 'h2') {
      socket.destroy();
      throw new Http2Refused();
    }
    const session = http2.connect(url.origin, {
      createConnection: () => socket,
      settings: { initialWindowSize: windowBytes, enablePush: false },
      maxSessionMemory: 256,
    });
    session.once('connect', () => session.destroyed || session.setLocalWindowSize(windowBytes * 4));
    // A dead peer never answers the polite close.
    session.once('error', () => socket.destroy());
    session.unref();
    return session;
  }

  private supervise(session: ClientHttp2Session, pooled: PooledSession): void {
    let deadline: NodeJS.Timeout | undefined;
    let lastUsed = Date.now();
    const drop = (error?: Error) => {
      this.pool.delete(pooled);
      session.destroy(error);
    };
    const timer = setInterval(() => {
      if (pooled.streams > 0) lastUsed = Date.now();
      if (Date.now() - lastUsed > idleMilliseconds) return drop();
      if (deadline || session.destroyed) return;
      deadline = setTimeout(() => drop(new Error('no answer')), this.timings.pingTimeout).unref();
      session.ping((error) => {
        // A session that the server has asked to leave takes no more pings, and so cannot be trusted.
        if (error) return;
        clearTimeout(deadline);
        deadline = undefined;
      });
    }, this.timings.pingInterval).unref();
    session.once('close', () => clearInterval(timer));
  }
}

function exchange(
  session: ClientHttp2Session,
  { method, url, headers, body, signal }: ChannelRequest,
): Promise<ChannelResponse> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stream = session.request(
      { ...headers, ':method': method, ':path': url.pathname + url.search },
      { signal, endStream: body === undefined },
    );
    stream.on('error', reject);
    stream.on('close', () => reject(new Error('the connection was closed')));
    stream.on('response', (response) =>
      resolve({
        status: Number(response[':status']),
        headers: response,
        body: stream,
      }),
    );
    if (body !== undefined) stream.end(body);
  });
}
