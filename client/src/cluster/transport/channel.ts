// What the HTTP/1 and HTTP/2 channels share: the shapes of a request and a response, and reading a
// body.
import type { Socket } from 'node:net';
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { parseJson, textAt } from '../../util/untyped';
import { ClusterError, type ClusterErrorCode } from '../model/errors';

/** Carries requests to one server, with one client certificate. */
export interface Channel {
  /** Resolves as soon as the headers have come. */
  send(request: ChannelRequest): Promise<ChannelResponse>;
}

/** Opens connections to one server, through its proxy and with its certificates. */
export interface Dialer {
  /** `protocols` are the versions of HTTP to offer. The signal counts until the socket is open. */
  open: (protocols: string[], signal: AbortSignal) => Promise<Socket>;
  /** Set where the socket ends at a proxy, which needs these and the whole URL in each request. */
  forwardingHeaders?: OutgoingHttpHeaders;
}

export interface ChannelRequest {
  method: string;
  url: URL;
  headers: OutgoingHttpHeaders;
  body?: string;
  signal: AbortSignal;
}

export interface ChannelResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** A connection that nothing uses is closed after this long. */
export const idleMilliseconds = 15_000;

const largestBody = 256 * 1024 * 1024;

const codes: Partial<Record<number, ClusterErrorCode>> = {
  403: 'forbidden',
  404: 'not-found',
  409: 'conflict',
  410: 'expired',
};

/** The text of a body, piece by piece. */
export function textOf({ headers, body }: ChannelResponse): AsyncIterable<string> {
  // `pipeline` hands a failure on to the stream that is read.
  const plain: Readable =
    headers['content-encoding'] === 'gzip' ? pipeline(body, createGunzip(), () => {}) : body;
  return plain.setEncoding('utf8');
}

/** Undefined if the body is not JSON. */
export async function readJson(
  response: ChannelResponse,
  onProgress: () => void,
): Promise<unknown> {
  let text = '';
  for await (const piece of textOf(response)) {
    onProgress();
    text += piece;
    if (text.length > largestBody) throw new ClusterError('refused', 'The answer is too large.');
  }
  return parseJson(text);
}

/** Yields complete lines only, since what follows the last line break was cut off. */
export async function* linesOf(pieces: AsyncIterable<string>): AsyncIterable<string> {
  let rest = '';
  for await (const piece of pieces) {
    const lines = piece.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines.filter(Boolean);
  }
}

/** Turns an HTTP status, and the `Status` object that may come with it, into an error. */
export function statusError(status: number, body: unknown): ClusterError {
  const message = textAt(body, 'message') || `The server answered with HTTP status ${status}.`;
  return new ClusterError(codes[status] ?? 'refused', message, status);
}
