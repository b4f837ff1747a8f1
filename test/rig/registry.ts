// A real OCI registry on loopback, which lasts until the test ends.
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { tempFolder, writeFiles } from './files';
import { helm } from './helmfile';
import { freePort, startDaemon } from './processes';
import { tool } from './tools';

export async function startRegistry() {
  const [folder, host] = [tempFolder(), `127.0.0.1:${await freePort()}`];
  const storage = { filesystem: { rootdirectory: folder } };
  const config = { version: '0.1', log: { level: 'error' }, storage, http: { addr: host } };
  writeFiles({ 'config.yml': stringify(config) }, folder);
  const daemon = startDaemon(await tool('registry'), ['serve', join(folder, 'config.yml')]);
  onTestFinished(() => daemon.stop());
  await daemon.ready(() =>
    fetch(`http://${host}/v2/`).then(
      ({ ok }) => ok || undefined,
      () => undefined,
    ),
  );
  return {
    /** It speaks plain HTTP. */
    address: `${host}/charts`,
    /** Pushes the chart in a folder, which is called `name`, under each of these versions. */
    async publish(chart: string, name: string, ...versions: string[]) {
      for (const version of versions) {
        await helm(['package', chart, `--version=${version}`, `--destination=${folder}`]);
        const archive = join(folder, `${name}-${version}.tgz`);
        const { exitCode, stderr } = await helm([
          'push',
          archive,
          `oci://${host}/charts`,
          '--plain-http',
        ]);
        if (exitCode !== 0) throw new Error(stderr);
      }
    },
  };
}
