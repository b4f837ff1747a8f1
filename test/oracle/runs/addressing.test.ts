import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { Addresser } from '../../../client/src/plan/steps/addressing';
import { helmfileCommand } from '../../../client/src/programs/helmfile';
import { runReadOnly } from '../../../client/src/programs/read-only';
import { createService } from '../../../server/src/service';
import { writeFiles } from '../../rig/files';
import { isolatedEnv } from '../../rig/helmfile';
import { helmfileVersion } from '../../rig/tools';

const releases = fc.uniqueArray(
  fc.record({
    name: fc.constantFrom('a', 'b', 'c'),
    namespace: fc.constantFrom('x', 'y', undefined),
    chart: fc.constant('repo/app'),
    labels: fc.constantFrom({}, { tier: 'web' }, { tier: 'data' }),
  }),
  { minLength: 1, maxLength: 3, selector: ({ name, namespace }) => `${namespace}/${name}` },
);
const entry = fc.record({
  selectors: fc.constantFrom(undefined, [], ['tier=data'], ['tier=web', 'name=a'], ['tier!=web']),
  values: fc.constantFrom(undefined, [{ suffix: '-given' }]),
});
const workspaces = fc.record({
  root: releases,
  child: releases,
  grandchild: releases,
  toChild: entry,
  toGrandchild: entry,
  picks: fc.array(fc.nat(8), { minLength: 1, maxLength: 3 }),
});

test('an address reaches in the real helmfile what the planner says it does', async () => {
  const programs = { helmfile: 'helmfile', env: await isolatedEnv() };
  let alone = 0;
  for (const made of fc.sample(workspaces, { seed: 7, numRuns: 40 })) {
    const state = (own: typeof made.root, helmfiles: object[]) =>
      stringify({ helmfiles, releases: own }, { aliasDuplicateObjects: false }).replace(
        /name: c$/gm,
        'name: c{{ .Values | get "suffix" "" }}',
      );
    const folder = writeFiles({
      'helmfile.yaml.gotmpl': state(made.root, [
        { path: 'sub/child.yaml.gotmpl', ...made.toChild },
      ]),
      'sub/child.yaml.gotmpl': state(made.child, [
        { path: 'grandchild.yaml.gotmpl', ...made.toGrandchild },
      ]),
      'sub/grandchild.yaml.gotmpl': state(made.grandchild, []),
    });
    const service = createService({
      folders: [folder],
      variables: {},
      client: { trusted: true, helmfileVersion },
      onDiagnostics() {},
      onChanged() {},
      onError: (error) => expect.fail(String(error)),
    });
    const deployment = service.deployment({ entry: join(folder, 'helmfile.yaml.gotmpl') });
    service.dispose();
    const all = deployment.releases;
    const chosen = all.filter((_, index) => made.picks.some((pick) => pick % all.length === index));

    for (const address of new Addresser(deployment).cover(chosen).addresses) {
      if (address.state) alone++;
      const command = helmfileCommand({ programs, deployment, address }, [
        'list',
        '--skip-charts',
        '--output=json',
      ]);
      const { stdout, stderr, exitCode } = await runReadOnly(command);
      const rows = exitCode === 3 ? [] : JSON.parse(stdout || JSON.stringify(stderr));
      const ids = (list) => list.map(({ namespace, name }) => `${namespace}/${name}`).sort();
      expect(ids(rows), JSON.stringify([made, command.args])).toEqual(ids(address.reached));
    }
  }
  expect(alone).toBeGreaterThan(5);
});
