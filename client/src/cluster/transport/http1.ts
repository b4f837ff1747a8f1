// Sends requests over HTTP/1.1, each on a connection of its own, to servers that speak no HTTP/2.
import type { Channel, Dialer } from './channel';

export function http1Channel({ open, forwardingHeaders }: Dialer): Channel {
  return {
    async send({ method, url, headers, body, signal }) {
      const { ClientRequest } = await import('node:http');
      const socket = await open(['http/1.1'], signal);
      return new Promise((resolve, reject) => {
        const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
        // VS Code patches `http.request` to make a connection of its own, with its own proxy and
        // certificates. The constructor is left alone.
        const request = new ClientRequest({
          method,
          path: (forwardingHeaders ? url.origin : '') + url.pathname + url.search,
          headers: { ...headers, ...length, ...forwardingHeaders, host: url.host },
          createConnection: () => socket,
          signal,
        });
        request.on('error', reject);
        request.on('response', (response) =>
          resolve({ status: response.statusCode ?? 0, headers: response.headers, body: response }),
        );
        request.end(body);
      });
    },
  };
}
