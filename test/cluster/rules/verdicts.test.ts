// What the rules say of faults that show only in a sync or a destroy.
import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, test } from 'vitest';
import { isWithin } from '../../../common/src/capabilities';
import { startCluster, type Cluster } from '../../rig/cluster';
import { writeFiles } from '../../rig/files';
import { helmfile, isolatedEnv } from '../../rig/helmfile';
import { helmfileVersion } from '../../rig/tools';
import { check, labelsOf, parseFixture } from '../../unit/rules/fixture';

let cluster: Cluster;
beforeAll(async () => {
  cluster = await startCluster({ controllers: false });
});
afterAll(() => cluster.stop());

const release = (keys: string) =>
  `releases:\n  - { name: web-${randomUUID()}, chart: ./chart, ${keys} }\n`;

test.concurrent.for([
  { fixture: release('namespace: ‹invalid-name|My_Space›'), sync: /Invalid value/ },
  {
    fixture: release('force: true, ‹invalid-value|forceConflicts›: true'),
    sync: /mutually exclusive/,
    since: '1.4.2',
  },
  { fixture: release('trackMode: ‹warning invalid-value|kubdog›'), since: '1.4.0' },
  { fixture: release('cascade: ‹warning invalid-value|sideways›'), destroy: /invalid cascade/ },
  {
    fixture: `helmDefaults: { args: [‹warning leaking-args|--wait›] }\nhelmfiles: [a.yaml]\n${release('')}=== a.yaml\n${release('')}`,
    destroy: /unknown flag: --wait/,
  },
  { fixture: `helmDefaults: { args: [--wait] }\n${release('')}` },
])('$fixture', async ({ fixture, since, ...failures }, { expect, skip }) => {
  skip(!isWithin(helmfileVersion, { since }), 'this helmfile lacks the key');
  const { texts, expected } = parseFixture(fixture);
  expect(labelsOf(check(texts), texts)).toEqual(expected);

  const options = {
    cwd: writeFiles(texts),
    env: await isolatedEnv({ kubeconfig: cluster.kubeconfig }),
  };
  for (const command of failures.sync ? ['sync'] : ['sync', 'destroy']) {
    const { exitCode, stderr } = await helmfile([command, '--skip-deps'], options);
    expect(exitCode, stderr).toBe(failures[command] ? 1 : 0);
    if (failures[command]) expect(stderr).toMatch(failures[command]);
  }
});
