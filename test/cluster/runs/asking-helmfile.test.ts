// Where our loader fails and helmfile does not, a run goes on from helmfile's answer.
import { expect, test } from 'vitest';
import { confirmationOf } from '../../../client/src/plan/confirmation';
import { prepare } from '../../../client/src/plan/prepare';
import { buildFailure, runBuild } from '../../../client/src/programs/build';
import { Run } from '../../../client/src/run/run';
import { useCluster } from './fixture';
import { addContext, newestHelm, outcomes, release, type Stage } from './stage';
import { tooDeep } from './too-deep';

const plane = useCluster();

const build = (stage: Stage) =>
  runBuild(stage.host.programs(), stage.deployment(), new AbortController().signal);

async function askHelmfile(stage: Stage) {
  const own = stage.deployment();
  stage.service.resolve({ ...own, build: (await build(stage)).stdout });
}

test('past a limit of the loader, a sync and a destroy are planned from the answer, and guarded', async () => {
  const releases = [
    release('db', {}, { labels: { keep: 'yes' } }),
    release('web', {}, { needs: ['NS/db'] }),
    release('other'),
  ];
  const stage = await plane.stage(newestHelm, tooDeep({ releases }));
  await expect(stage.plan(stage.intent('sync'))).rejects.toThrow(
    /Resolve with helmfile.*50 levels/,
  );

  await askHelmfile(stage);
  const prepared = await prepare(stage.host, stage.intent('sync', ['web'], { includeNeeds: true }));
  expect(confirmationOf(prepared, { file: 'helmfile.yaml' }).detail).toMatch(
    /Planned from helmfile’s own answer[^]*⚠ helmfile loads this state, though .*50 levels/,
  );
  const run = new Run(stage.host, { ...prepared, typedNames: [] });
  await stage.queue.execute(run);
  expect(outcomes(run)).toEqual({ db: 'deployed at revision 1', web: 'deployed at revision 1' });

  stage.guards.neverDestroy = ['keep=yes'];
  const destroyed = await stage.destroy(['web', 'db']);
  expect(destroyed.plan.notes.join()).toMatch(/db is never destroyed/);
  expect(await stage.statuses()).toEqual({ db: 'deployed' });

  // Our loader never reached this file, and a change to it still ends the answer.
  const intent = stage.intent('sync', ['web']);
  stage.write({ 'last.yaml': { releases: [{ ...release('web'), wiat: true }] } });
  await expect(stage.plan(intent)).rejects.toThrow(/50 levels/);
  expect(buildFailure(await build(stage))).toMatch(/^in \S*last\.yaml[^]*wiat/);
});

test('the gate refuses a call that the answer did not foresee', async () => {
  // A variable that only the server lacks gives an error that is false for helmfile.
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml.gotmpl': `releases:
  - {name: web, namespace: NS, chart: ./chart, kubeContext: '{{ exec "cat" (list "context") }}', labels: {a: '{{ requiredEnv "TIER" }}'}}
`,
    context: '',
  });
  const programs = stage.host.programs();
  stage.host.programs = () => ({ ...programs, env: { ...programs.env, TIER: 'web' } });
  expect(stage.deployment().failures[0].message).toContain('TIER');
  await askHelmfile(stage);

  addContext(stage, 'elsewhere', stage.namespace);
  stage.write({ context: 'elsewhere' });
  expect(outcomes(await stage.sync()).web).toMatch(/elsewhere/);
  expect(await stage.statuses()).toEqual({});
});

test('needs in a circle, which helmfile prints without complaint, end in its own reason', async () => {
  const releases = [release('a', {}, { needs: ['NS/b'] }), release('b', {}, { needs: ['NS/a'] })];
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases } });
  expect(stage.deployment().failures).not.toEqual([]);
  await askHelmfile(stage);
  const run = await stage.sync();
  expect([...Object.values(outcomes(run)), ...run.problems].join()).toMatch(/cycle/);
  const { subjects } = await stage.plan(stage.intent('destroy'));
  expect(subjects).toHaveLength(2);
});
