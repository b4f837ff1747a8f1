// Opens a connection to an API server: directly, or through a SOCKS5 or HTTP proxy.
import { once } from 'node:events';
import { ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { connect as connectTls, type ConnectionOptions } from 'node:tls';
import { SocksClient } from 'socks';
import { messageOf } from '../../util/untyped';
import { hostOf, portOf } from '../config/proxy';
import type { Dialer } from './channel';

interface Route {
  server: URL;
  proxy?: URL;
  /** As in kubectl, these hold for an `https` proxy too. */
  tls: ConnectionOptions;
}

export function dialerFor(route: Route): Dialer {
  const forwarding = forwardingProxy(route);
  return {
    open: (protocols, signal) => openSocket(route, protocols, signal),
    forwardingHeaders: forwarding && proxyHeaders(forwarding),
  };
}

async function openSocket(route: Route, protocols: string[], signal: AbortSignal): Promise<Socket> {
  const { server, proxy, tls } = route;
  signal.throwIfAborted();
  let socket = connect({ host: hostOf(proxy ?? server), port: portOf(proxy ?? server) });
  socket.setNoDelay().setKeepAlive(true, 15_000);
  const giveUp = () => socket.destroy(new Error('no answer'));
  // A failure reaches whoever waits on the socket. One that comes after that must not be thrown.
  const ready = (event: string) =>
    once(
      socket.on('error', () => {}),
      event,
    );
  const secure = (peer: URL, ALPNProtocols: string[]) => {
    const host = hostOf(peer);
    const servername = tls.servername ?? (isIP(host) ? undefined : host);
    socket = connectTls({ ...tls, socket, host, servername, ALPNProtocols });
    return ready('secureConnect');
  };

  signal.addEventListener('abort', giveUp);
  try {
    await ready('connect');
    if (proxy?.protocol === 'https:') await secure(proxy, ['http/1.1']);
    if (proxy && isSocks(proxy)) await socksTunnel(socket, proxy, server);
    else if (proxy && !forwardingProxy(route)) await httpTunnel(socket, proxy, server);
    if (server.protocol === 'https:') await secure(server, protocols);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  } finally {
    signal.removeEventListener('abort', giveUp);
  }
}

/** An HTTP proxy makes no tunnel to a plain `http` server. It takes each request and passes it on. */
function forwardingProxy({ server, proxy }: Route): URL | undefined {
  return proxy && !isSocks(proxy) && server.protocol === 'http:' ? proxy : undefined;
}

function proxyHeaders({ username, password }: URL): OutgoingHttpHeaders {
  if (!username && !password) return {};
  const login = Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64');
  return { 'proxy-authorization': `Basic ${login}` };
}

function isSocks({ protocol }: URL): boolean {
  return protocol === 'socks5:' || protocol === 'socks5h:';
}

const loginRefused = 'the proxy refused the login. Check the user name and password in its address';

/** The proxy looks up the server's name, which is often known only behind it. */
async function socksTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    destination: { host: hostOf(server), port: portOf(server) },
    proxy: {
      type: 5,
      host: hostOf(proxy),
      port: portOf(proxy),
      userId: unescape(proxy.username),
      password: unescape(proxy.password),
    },
  }).catch((error: unknown) => {
    // The library's error is not kept as the cause, since it holds the password.
    const message = messageOf(error);
    if (/authentication/i.test(message)) throw new Error(loginRefused);
    throw new Error(`the proxy made no tunnel to it (${message})`);
  });
}

async function httpTunnel(socket: Socket, proxy: URL, server: URL): Promise<void> {
  const host = `${server.hostname}:${portOf(server)}`;
  // VS Code patches `http.request` to use its own proxy. The constructor is left alone.
  const request = new ClientRequest({
    method: 'CONNECT',
    path: host,
    headers: { host, connection: 'keep-alive', ...proxyHeaders(proxy) },
    createConnection: () => socket,
  });
  const [{ statusCode }] = (await once(request.end(), 'connect')) as [IncomingMessage];
  if (statusCode === 407) throw new Error(loginRefused);
  if (statusCode !== 200) throw new Error(`the proxy answered with HTTP status ${statusCode}`);
}
