// A real chart repository on loopback, which lasts until the test ends.
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempFolder } from './files';
import { helm } from './helmfile';

export async function startChartRepository() {
  const folder = tempFolder();
  const server = createServer((request, response) => {
    const file = join(folder, basename(request.url ?? ''));
    if (/\.(tgz|yaml)$/.test(file) && existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const run = async (...args: string[]) => {
    const { exitCode, stderr } = await helm(args);
    if (exitCode !== 0) throw new Error(stderr);
  };
  return {
    url,
    /** Packages the chart in a folder under each of these versions. */
    async publish(chart: string, ...versions: string[]) {
      for (const version of versions)
        await run('package', chart, `--version=${version}`, `--destination=${folder}`);
      await run('repo', 'index', folder, `--url=${url}`);
    },
  };
}
