// The cases that `template` alone cannot judge: those about what a sync hands to Helm, and those
// that need a repository or a registry.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkOnce } from '../../../server/src/service/check-once';
import { normalizePath } from '../../../server/src/text/paths';
import { startChartRepository } from '../../rig/chart-repository';
import { writeFiles } from '../../rig/files';
import { helmfile, isolatedEnv } from '../../rig/helmfile';
import { startRegistry } from '../../rig/registry';
import { echoing, registryAddress, repositoryHost, web } from '../../unit/rules/cases/common';
import { passing } from '../../unit/rules/cases/passing';
import { refusals } from '../../unit/rules/cases/refusals';
import { parseFixture } from '../../unit/rules/fixture';

/** It notes each upgrade in place of making it, so no cluster is needed. */
const notingHelm = `#!/bin/sh
case " $* " in
  *" upgrade --install "*) echo "$*" | sed 's/.*upgrade --install //' >> "$UPGRADES" ;;
  *" list "*) ;;
  *) exec helm "$@" ;;
esac
`;

test.concurrent.for(passing.filter(({ upgrades }) => upgrades))(
  'a sync with $name',
  async ({ fixture, upgrades }, { expect }) => {
    const cwd = writeFiles({ ...parseFixture(fixture).texts, 'noting-helm': notingHelm });
    const [program, log] = [join(cwd, 'noting-helm'), join(cwd, 'upgrades')];
    chmodSync(program, 0o755);
    const { exitCode, stderr } = await helmfile(['-b', program, 'sync', '--skip-deps'], {
      cwd,
      env: { UPGRADES: log },
    });
    expect(exitCode, stderr).toBe(0);
    expect(readFileSync(log, 'utf8').trimEnd()).toMatch(upgrades);
  },
);

test('an error about a version or an address is where the real programs fail', async () => {
  const [repository, registry] = await Promise.all([startChartRepository(), startRegistry()]);
  const chart = writeFiles({ 'Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.2.0\n' });
  await Promise.all([repository.publish(chart, '1.2.0'), registry.publish(chart, 'web', '1.2.0')]);
  for (const { name, fixture } of refusals.filter(({ isOnline }) => isOnline)) {
    const { texts, expected } = parseFixture(
      fixture
        .replaceAll(repositoryHost, new URL(repository.url).host)
        .replaceAll(registryAddress, registry.address),
    );
    const { exitCode, stderr } = await helmfile(['template'], {
      cwd: writeFiles(texts),
      env: await isolatedEnv(),
    });
    const isMarked = expected.some((label) => / error /.test(label));
    expect.soft(exitCode, `${name}: ${stderr}`).toBe(isMarked ? 1 : 0);
  }
});

test.for([
  { helm: 3, helmVersion: '3.19.0', values: '{"a":1}', codes: ['lost-value'] },
  { helm: 4, helmVersion: '4.2.0', values: '{"a":1,"b":2}', codes: [] },
] as const)('a second document under Helm $helm', async ({ helm, helmVersion, values, codes }) => {
  const { texts } = parseFixture(
    `${web}\n    values: [v.yaml]\n=== v.yaml\na: 1\n---\nb: 2\n${echoing}`,
  );
  const cwd = writeFiles(texts);
  const { stdout } = await helmfile(['template'], { cwd, env: await isolatedEnv({ helm }) });
  expect(stdout).toContain(values);
  const { diagnostics } = checkOnce({
    folder: normalizePath(cwd),
    paths: [],
    texts: new Map(),
    client: { helmVersion },
    variables: {},
    onError: (error) => expect.unreachable(String(error)),
  });
  expect(diagnostics.map(({ code }) => code)).toEqual(codes);
});
