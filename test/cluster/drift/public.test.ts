// After a plain sync of a public chart, nothing has drifted and a dry run finds no fault.
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startCluster, type Cluster } from '../../rig/cluster';
import { writeFiles } from '../../rig/files';
import { helmfile } from '../../rig/helmfile';
import { helmVersions } from '../../rig/tools';
import { workspace } from './workspace';

const folder = process.env.HELMFILE_CHARTS;
const few = ['ingress-nginx', 'postgresql', 'grafana'];
/** Helm cannot install these: one's record is too large, and the other has a kustomization in crds/. */
const uninstallable = ['argo-workflows', 'traefik'];

if (!folder) {
  test('public charts do not drift', ({ skip }) => skip('HELMFILE_CHARTS is not set'));
} else {
  const charts = process.env.HELMFILE_TEST_ALL_CHARTS
    ? readdirSync(folder)
        .flatMap((file) => /^(.*)\.tgz$/.exec(file)?.[1] ?? [])
        .filter((name) => !uninstallable.includes(name))
    : few;
  /** What these charts refuse to render without. */
  const values = {
    'opentelemetry-collector': { mode: 'deployment', image: { repository: 'otel' } },
    'opentelemetry-operator': {
      manager: { collectorImage: { repository: 'otel' } },
      admissionWebhooks: { certManager: { enabled: false } },
    },
  };

  describe.each(helmVersions)('under Helm %i', (helm) => {
    let plane: Cluster;
    beforeAll(async () => void (plane = await startCluster({ exclusive: true })));
    afterAll(() => plane?.stop());

    test('public charts do not drift', { timeout: 900_000 }, async () => {
      const { cwd, env, check } = await workspace(plane, helm);
      const releases = charts.map((name) => ({
        name,
        namespace: name,
        chart: resolve(folder, `${name}.tgz`),
        values: [values[name] ?? {}],
      }));
      writeFiles({ 'helmfile.yaml': stringify({ releases }) }, cwd);
      // No node runs the Job of a hook, so Helm would wait for it in vain.
      const sync = ['sync', '--sync-args=--no-hooks', '--concurrency=2'];
      const { exitCode, stderr } = await helmfile(sync, { cwd, env, timeout: 600_000 });
      expect(exitCode, stderr.slice(-3000)).toBe(0);

      const { of, drift } = await check();
      const found = Object.values(of).flatMap(({ release, crds, chartChange, failures, gaps }) =>
        [
          ...drift[release.name],
          ...crds.map(({ ref }) => ref.name),
          ...failures,
          ...gaps.drift,
          chartChange,
        ]
          .filter(Boolean)
          .map((finding) => [release.name, finding]),
      );
      expect(found).toEqual([]);
      expect(Object.values(of).map(({ record }) => record?.status)).toEqual(
        charts.map(() => 'deployed'),
      );
    });
  });
}
