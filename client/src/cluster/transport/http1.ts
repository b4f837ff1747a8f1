// Sends requests over HTTP/1.1, for proxies and for servers that speak no HTTP/2.
import type { RequestOptions } from 'node:http';
import { urlToHttpOptions } from 'node:url';
import type { Channel } from './channel';

/** The agent holds the certificates and the proxy. */
export function http1Channel(agent: RequestOptions['agent']): Channel {
  return {
    async send({ method, url, headers, body, signal }) {
      const { ClientRequest } = await import('node:http');
      return new Promise((resolve, reject) => {
        const length = body === undefined ? {} : { 'content-length': Buffer.byteLength(body) };
        // VS Code patches `https.request` to swap the agent for its own, which would drop the
        // kubeconfig's `proxy-url`. The constructor is left alone.
        const request = new ClientRequest({
          ...urlToHttpOptions(url),
          method,
          headers: { ...headers, ...length },
          agent,
          signal,
        });
        // A request that is still waiting for its proxy hears nothing of the signal.
        const abort = () => reject(new Error('aborted'));
        signal.addEventListener('abort', abort, { once: true });
        request.on('error', reject);
        request.on('socket', (socket) => socket.setKeepAlive(true, 15_000));
        request.on('response', (response) =>
          resolve({ status: response.statusCode ?? 0, headers: response.headers, body: response }),
        );
        request.end(body);
      });
    },
  };
}
