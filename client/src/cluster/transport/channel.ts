import type { IncomingHttpHeaders, OutgoingHttpHeaders } from 'node:http';
import type { Readable } from 'node:stream';

/** Carries requests to one server, with one client certificate. */
export interface Channel {
  /** Resolves as soon as the headers have come. */
  send(request: ChannelRequest): Promise<ChannelResponse>;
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

/** After which a connection that nothing uses is closed. */
export const idleMilliseconds = 15_000;
