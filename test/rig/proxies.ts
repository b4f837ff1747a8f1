// Proxies on loopback. Each leads to one port there, whatever name a client asks for.
import { once } from 'node:events';
import { createServer as createHttpServer, request, type Server as HttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

export interface ProxyOptions {
  scheme: 'socks5' | 'http' | 'https';
  /** The port on loopback that it leads to. */
  to: number;
  /** The `user:password` that it demands. */
  login?: string;
  /** The certificate of an `https` proxy. */
  identity?: { cert: string; key: string };
}

export interface TestProxy {
  /** Its address, with the login. */
  url: string;
  /** Each `host:port` that a tunnel was made for, and each URL that was passed on. */
  asked: string[];
  stop(): void;
}

export async function startProxy(options: ProxyOptions): Promise<TestProxy> {
  const asked: string[] = [];
  const server: Server =
    options.scheme === 'socks5'
      ? createServer((socket) => void greet(socket, options, asked).catch(() => socket.destroy()))
      : httpProxy(options, asked);
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const login = options.login ? `${encodeURIComponent(options.login).replace('%3A', ':')}@` : '';
  return {
    url: `${options.scheme}://${login}127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function httpProxy({ to, login, identity }: ProxyOptions, asked: string[]): HttpServer {
  const expected = login && `Basic ${Buffer.from(login).toString('base64')}`;
  const server = identity ? createHttpsServer(identity) : createHttpServer();
  server.on('connect', ({ url = '', headers }, socket) => {
    if (headers['proxy-authorization'] !== expected) return socket.end('HTTP/1.1 407 No\r\n\r\n');
    asked.push(url);
    tunnel(socket, to, 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return server.on('request', ({ url = '', headers }, response) => {
    if (headers['proxy-authorization'] !== expected) return response.writeHead(407).end();
    asked.push(url);
    const path = url.replace(/^http:\/\/[^/]*/, '');
    request({ host: '127.0.0.1', port: to, path, headers }, (answer) =>
      answer.pipe(response.writeHead(Number(answer.statusCode), answer.headers)),
    )
      .on('error', () => response.destroy())
      .end();
  });
}

/** The handshake of RFC 1928, with the login of RFC 1929. A client waits for each answer. */
async function greet(socket: Socket, { to, login }: ProxyOptions, asked: string[]) {
  const next = async () => ((await once(socket, 'data')) as [Buffer])[0];
  const method = login ? 2 : 0;
  if (!(await next()).includes(method, 2)) return socket.end(Buffer.of(5, 255));
  socket.write(Buffer.of(5, method));
  if (login) {
    const given = await next();
    const end = 2 + given.readUInt8(1);
    if (`${given.toString('utf8', 2, end)}:${given.toString('utf8', end + 1)}` !== login)
      return socket.end(Buffer.of(1, 1));
    socket.write(Buffer.of(1, 0));
  }
  const wish = await next();
  const host = wish[3] === 3 ? wish.subarray(5, -2).toString() : wish.subarray(4, -2).join('.');
  asked.push(`${host}:${wish.readUInt16BE(wish.length - 2)}`);
  tunnel(socket, to, Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
}

function tunnel(client: Duplex, port: number, success: string | Buffer): void {
  const upstream = connect(port, '127.0.0.1', () => {
    client.write(success);
    upstream.pipe(client).pipe(upstream);
  });
  upstream.on('error', () => client.destroy());
  client.on('error', () => {}).on('close', () => upstream.destroy());
}
