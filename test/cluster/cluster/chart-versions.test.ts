// Where the files leave a remote chart's version open, a sync deploys the one that was previewed.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewReleases } from '../../../client/src/preview/preview';
import { startChartRepository } from '../../rig/chart-repository';
import { writeFiles } from '../../rig/files';
import { useCluster } from '../runs/fixture';
import { helmVersions, outcomes, release } from '../runs/stage';

type Listed = { name: string; chart: string };

const { stage } = useCluster();

describe.each(helmVersions)('under Helm %i', (version) => {
  test('a range, no version and a patched chart are held to the version that was rendered', async () => {
    const chart = writeFiles({
      'Chart.yaml': 'apiVersion: v2\nname: app\nversion: 0.0.0\n',
      'templates/all.yaml': `
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}, labels: {helm.sh/chart: app-9.9.9}}
data: {rendered: "{{ .Chart.Version }}"}
`,
    });
    const repository = await startChartRepository();
    await repository.publish(chart, '1.1.0', '2.0.0', '3.0.0-rc.1');
    const remote = (name: string, fields: object) =>
      release(name, {}, { chart: 'pub/app', ...fields });
    const patch = {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'patched' },
      data: { a: 'b' },
    };
    const releases = [
      remote('range', { version: '^1.0.0' }),
      remote('open', {}),
      remote('devel', { devel: true }),
      remote('patched', { version: '1.x', strategicMergePatches: [patch] }),
      remote('exact', { version: '1.1.0' }),
    ];
    const files = {
      'helmfile.yaml': { repositories: [{ name: 'pub', url: repository.url }], releases },
    };
    const s = await stage(version, files);
    const deployment = await s.host.load(join(s.folder, 'helmfile.yaml'), 'default');
    const preview = async (count: number) => {
      const previews = await previewReleases({
        clusters: s.clusters,
        programs: s.host.programs(),
        deployment,
        releases: deployment.releases.slice(0, count),
        signal: new AbortController().signal,
      });
      return previews.map((one) => {
        if (one.action === 'unchecked') return one.problem;
        s.previews.remember(deployment, one);
        const { rendered } = one.changes[0].after?.data as { rendered: string };
        return `${rendered} ${s.previews.versionOf(deployment, one.release)}`;
      });
    };
    expect(await preview(5)).toEqual([
      '1.1.0 1.1.0',
      '2.0.0 2.0.0',
      '3.0.0-rc.1 3.0.0-rc.1',
      '1.1.0 1.1.0',
      '1.1.0 undefined',
    ]);

    await repository.publish(chart, '1.2.0', '2.1.0');
    const sync = async (...names: string[]) => outcomes(await s.sync(names, { skipDeps: false }));
    const charts = async () => {
      const rows = JSON.parse((await s.helm('list', '--output=json')).stdout) as Listed[];
      return rows.map(({ name, chart }) => `${name} ${chart}`);
    };
    await sync('range', 'open');
    expect(await charts()).toEqual(['open app-2.0.0', 'range app-1.1.0']);
    // helmfile fetches a chart that it patches before it calls Helm, so that one cannot be held.
    expect((await sync('patched')).patched).toMatch(/preview showed version 1\.1\.0.* has 1\.2\.0/);

    expect(await preview(1)).toEqual(['1.2.0 1.2.0']);
    await sync('range');
    expect(await charts()).toEqual(['open app-2.0.0', 'range app-1.2.0']);
  });
});
