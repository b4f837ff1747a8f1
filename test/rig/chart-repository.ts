// A real chart repository on loopback.
import { existsSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { createServer as createSocketServer, type AddressInfo, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Login } from './credentials';
import { tempFolder } from './files';
import { helm } from './helmfile';

/** A certificate in PEM that signs itself, and its key. */
interface KeyPair {
  cert: string;
  key: string;
}

/** It lasts until the test ends. */
export async function startChartRepository(login?: Login, pair?: KeyPair) {
  const repository = await serveChartRepository(login, pair);
  onTestFinished(repository.stop);
  return repository;
}

/** It takes connections, and never answers. It lasts until the test ends. */
export async function startSilentRepository() {
  const sockets: Socket[] = [];
  const server = createSocketServer((socket) =>
    sockets.push(socket.resume().on('error', () => {})),
  );
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, sockets };
}

/**
 * With a login, it refuses every request that lacks it. With a pair it speaks TLS, and its clients
 * must show the same certificate. The caller must stop it.
 */
export async function serveChartRepository(login?: Login, pair?: KeyPair) {
  const folder = tempFolder();
  const requests: string[] = [];
  const expected = login && `Basic ${btoa(`${login.username}:${login.password}`)}`;
  const answer: RequestListener = (request, response) => {
    requests.push(request.url ?? '');
    if (expected && request.headers.authorization !== expected)
      return void response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="charts"' }).end();
    const file = join(folder, basename(request.url ?? ''));
    if (/\.(tgz|yaml)$/.test(file) && existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  };
  const server = pair
    ? createTlsServer({ ...pair, ca: pair.cert, requestCert: true }, answer)
    : createServer(answer);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `${pair ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const run = async (...args: string[]) => {
    const { exitCode, stderr } = await helm(args);
    if (exitCode !== 0) throw new Error(stderr);
  };
  return {
    url,
    /** It holds the archives and index.yaml. */
    folder,
    /** The paths that it has been asked for. */
    requests,
    stop: () => server.close().closeAllConnections(),
    /** Packages the chart in a folder under each of these versions. */
    async publish(chart: string, ...versions: string[]) {
      for (const version of versions)
        await run('package', chart, `--version=${version}`, `--destination=${folder}`);
      await run('repo', 'index', folder, `--url=${url}`);
    },
  };
}
