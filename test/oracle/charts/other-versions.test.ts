// Listing and fetching other versions of one release's chart, between the real server and the real Helm.
import { expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { fetchVersions, listVersions } from '../../../client/src/commands/charts/fetch';
import { Refusal } from '../../../client/src/ui/notifications';
import { startChartRepository } from '../../rig/chart-repository';
import { writeFiles } from '../../rig/files';
import { isolatedEnv } from '../../rig/helmfile';
import { startRegistry } from '../../rig/registry';
import { startClient } from '../../unit/lsp/client';

vi.mock('vscode', () => ({
  ProgressLocation: {},
  window: { withProgress: (_, work) => work({ report() {} }, { onCancellationRequested() {} }) },
  workspace: { getConfiguration: () => new Map() },
}));

test('versions are listed and fetched from a repository and a registry, and a refusal says why', async () => {
  const chart = writeFiles({
    'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 0.0.1\nappVersion: "7"\n',
  });
  const [repository, registry] = [await startChartRepository(), await startRegistry()];
  await repository.publish(chart, '1.0.0');
  await registry.publish(chart, 'app', '1.0.0', '2.0.0');
  const releases = [
    { name: 'web', chart: 'repo/app', version: '1.0.0' },
    { name: 'pulled', chart: `oci://${registry.address}/app:1.0.0`, plainHttp: true },
    { name: 'local', chart },
  ];
  const folder = writeFiles({
    'helmfile.yaml': stringify({ repositories: [{ name: 'repo', url: repository.url }], releases }),
  });
  const env = await isolatedEnv();
  const server = await startClient(folder, { env });
  onTestFinished(() => server.stop());
  const session = {
    server,
    helmfile: {},
    programs: () => ({ env }),
    requireTrust() {},
    log: { info() {}, warn() {} },
  };
  const [{ file: entry, environment }] = await server.request('helmfile/entries');
  const deployment = await server.request('helmfile/deployment', { entry });
  const [web, pulled, local] = deployment.releases.map(({ key }) => ({
    entry,
    environment,
    release: key,
  }));
  const listed = async (target) =>
    (await listVersions(session, target)).map(({ version }) => version);

  expect(await listVersions(session, web)).toEqual([{ version: '1.0.0', appVersion: '7' }]);
  await repository.publish(chart, '1.1.0');
  expect(await listed(web)).toEqual(['1.1.0', '1.0.0']);
  await fetchVersions(session, web, ['1.1.0']);
  expect(repository.requests.splice(0).filter((path) => path.endsWith('.tgz'))).toEqual([
    '/app-1.1.0.tgz',
  ]);
  await fetchVersions(session, web, ['1.1.0']);
  expect(repository.requests).toEqual([]);

  expect(await listed(pulled)).toEqual(['2.0.0']);
  await fetchVersions(session, pulled, ['1.0.0']);
  expect(await listed(pulled)).toEqual(['2.0.0', '1.0.0']);

  for (const [target, reason] of [
    [web, /repo\/app 9\.0\.0 could not be fetched: Its repository has no version/],
    [pulled, /app 9\.0\.0 could not be fetched: .*not found/],
    [local, /since it is a local chart/],
  ]) {
    const refusal = await fetchVersions(session, target, ['9.0.0']).catch((error) => error);
    expect(refusal).toBeInstanceOf(Refusal);
    expect(refusal.message).toMatch(reason);
  }
});
