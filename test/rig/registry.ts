// A real OCI registry on loopback, which lasts until the test ends.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { credentialsFor, type Login } from './credentials';
import { tempFolder, writeFiles } from './files';
import { helm } from './helmfile';
import { freePort, startDaemon } from './processes';
import { tool } from './tools';

/** With a login it speaks TLS, under `caFile`, as helmfile logs in over nothing else. Without, plain HTTP. */
export async function startRegistry(login?: Login) {
  const [folder, port] = [tempFolder(), await freePort()];
  const host = `127.0.0.1:${port}`;
  const [caFile, key, path] = [
    join(folder, 'cert.pem'),
    join(folder, 'key.pem'),
    join(folder, 'htpasswd'),
  ];
  if (login) writeFiles(await credentialsFor(login), folder);
  const config = {
    version: '0.1',
    log: { level: 'error' },
    storage: { filesystem: { rootdirectory: folder } },
    http: { addr: host, tls: login && { certificate: caFile, key } },
    auth: login && { htpasswd: { realm: 'charts', path } },
  };
  writeFiles({ 'config.yml': stringify(config) }, folder);
  const daemon = startDaemon(await tool('registry'), ['serve', join(folder, 'config.yml')]);
  onTestFinished(() => daemon.stop());
  // Under TLS this is answered with a refusal, which shows just as well that it listens.
  await daemon.ready(() => fetch(`http://${host}/v2/`).catch(() => undefined));
  const access = login
    ? [`--ca-file=${caFile}`, `--username=${login.username}`, `--password=${login.password}`]
    : ['--plain-http'];
  return {
    address: `${host}/charts`,
    caFile,
    /** Pushes the chart in a folder, which is called `name`, under each of these versions. Gives their digests. */
    async publish(chart: string, name: string, ...versions: string[]) {
      const digests: string[] = [];
      for (const version of versions) {
        await helm(['package', chart, `--version=${version}`, `--destination=${folder}`]);
        const archive = join(folder, `${name}-${version}.tgz`);
        const { exitCode, stdout, stderr } = await helm([
          'push',
          archive,
          `oci://${host}/charts`,
          ...access,
        ]);
        if (exitCode !== 0) throw new Error(stderr);
        digests.push(/sha256:\w+/.exec(stdout + stderr)![0]);
      }
      return digests;
    },
  };
}
