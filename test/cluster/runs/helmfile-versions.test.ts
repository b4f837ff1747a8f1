// What must hold under every helmfile, although its versions get there in different ways.
import { expect, test } from 'vitest';
import { previewReleases } from '../../../client/src/preview/preview';
import { adviceFor } from '../../../client/src/run/advice';
import { useCluster } from './fixture';
import { addContext, helmVersions, newestHelm, outcomes, release } from './stage';

const plane = useCluster();

test("a run's timeout reaches Helm, beside the state's own flags", async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      helmDefaults: { timeout: 3600, syncArgs: ['--labels=flags=kept'] },
      releases: [release('slow', { hook: 'pre-install' })],
    },
  });
  expect(outcomes(await stage.sync(undefined, { timeout: 1 })).slow).toMatch(
    /^failed: .*(timed out|deadline exceeded)/s,
  );
  expect(await stage.records()).toMatchObject([{ status: 'failed', flags: 'kept' }]);
});

test('of two bases that name a context, the plan has the one that helmfile takes', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      bases: ['first.yaml', 'last.yaml'],
      releases: [release('web', {}, { namespace: undefined })],
    },
    'first.yaml': { helmDefaults: { kubeContext: 'first' } },
    'last.yaml': { helmDefaults: { kubeContext: 'last' } },
  });
  for (const name of ['first', 'last']) addContext(stage, name, `${stage.namespace}-${name}`);
  await stage.helmfile('sync');
  const run = await stage.sync();
  expect(outcomes(run)).toEqual({ web: 'deployed at revision 2' });
});

test("a preview never shows a sub-helmfile's objects as another release's", async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      helmfiles: [{ path: 'data.yaml', selectors: ['name=db'] }],
      releases: [release('web')],
    },
    'data.yaml': { releases: [release('db')] },
  });
  const deployment = stage.deployment();
  const [preview] = await previewReleases({
    clusters: stage.clusters,
    programs: stage.host.programs(),
    deployment,
    releases: deployment.releases.filter(({ name }) => name === 'web'),
    signal: new AbortController().signal,
  });
  const { stdout } = await stage.helmfile('template', '--selector=name=web');
  expect(preview).toMatchObject(
    stdout.includes('name: db')
      ? { action: 'unchecked', problem: expect.stringMatching(/from .*db.* selectors of its own/) }
      : { action: 'install', changes: [{ ref: { name: 'web' } }] },
  );
});

test.skipIf(helmVersions.includes(4))(
  'a helmfile that cannot use Helm 4 is named as the cause',
  async () => {
    const stage = await plane.stage(4, { 'helmfile.yaml': { releases: [release('web')] } });
    await stage.helm('install', 'web', './chart');
    for (const run of [await stage.sync(), await stage.destroy()]) {
      expect(outcomes(run).web).toMatch(/^not started: .*unknown flag: --client$/);
      expect(adviceFor(outcomes(run).web)?.sentence).toContain('too old for Helm 4');
    }
  },
);
