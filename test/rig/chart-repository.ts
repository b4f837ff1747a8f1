// A real chart repository on loopback.
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSocketServer, type AddressInfo, type Socket } from 'node:net';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempFolder } from './files';
import { helm } from './helmfile';

export interface Login {
  username: string;
  password: string;
}

/** It lasts until the test ends. */
export async function startChartRepository(login?: Login) {
  const repository = await serveChartRepository(login);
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

/** With a login, it refuses every request that lacks it. The caller must stop it. */
export async function serveChartRepository(login?: Login) {
  const folder = tempFolder();
  const requests: string[] = [];
  const expected = login && `Basic ${btoa(`${login.username}:${login.password}`)}`;
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    if (expected && request.headers.authorization !== expected)
      return void response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="charts"' }).end();
    const file = join(folder, basename(request.url ?? ''));
    if (/\.(tgz|yaml)$/.test(file) && existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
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
