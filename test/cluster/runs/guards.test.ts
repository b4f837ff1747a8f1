// The guards hold with no dialog in front of them.
import { expect, test } from 'vitest';
import { prepare } from '../../../client/src/plan/prepare';
import { enforceGuards, prepareRemoval } from '../../../client/src/recovery/leftover-guards';
import { Run } from '../../../client/src/run/run';
import { useCluster } from './fixture';
import { newestHelm, outcomes, release } from './stage';

const plane = useCluster();

async function stateAfter(stage, prepared) {
  const run = new Run(stage.host, { ...prepared, typedNames: [] });
  await stage.queue.execute(run);
  return run.state;
}

test('a protected name must have been typed', async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('web')] } });
  stage.guards.protectedEnvironments = ['default'];
  for (const typed of [[], ['other']]) {
    const { run, ended } = await stage.start(stage.intent('sync'), typed);
    expect(run.prepared.namesToType).toEqual(['default']);
    expect(outcomes(await ended).web).toMatch(/^not started: default is protected/);
  }
  expect(await stage.statuses()).toEqual({});
  const { ended } = await stage.start(stage.intent('sync'), ['default']);
  expect(outcomes(await ended)).toEqual({ web: 'deployed at revision 1' });
});

test('a changed server is a warning of the plan, and a plan without it does not run', async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('web')] } });
  expect((await stage.sync()).prepared.warnings).toEqual([]);
  stage.editKubeconfig(({ clusters: [{ cluster }] }) => {
    cluster['tls-server-name'] = 'kubernetes';
    cluster.server = cluster.server.replace('127.0.0.1', 'localhost');
  });
  const prepared = await prepare(stage.host, stage.intent('sync'));
  expect(prepared.warnings).toEqual([expect.stringMatching(/^The server has changed.*localhost/)]);
  expect(await stateAfter(stage, { ...prepared, warnings: [] })).toBe('outdated');
  expect(await stateAfter(stage, prepared)).toBe('ended');
  expect((await prepare(stage.host, stage.intent('sync'))).warnings).toEqual([]);
});

test('a release that moves into a Namespace after its destroy was confirmed stops it', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      releases: [
        release('spaces', { namespace: 'NS-inner' }),
        release('db', {}, { namespace: 'NS-inner' }),
      ],
    },
  });
  await stage.sync(['spaces']);
  const prepared = await prepare(stage.host, stage.intent('destroy', ['spaces']));
  expect(prepared.warnings).toEqual([expect.stringMatching(/deletes the Namespace/)]);
  const namespace = {
    ref: { apiVersion: 'v1', kind: 'Namespace', name: `${stage.namespace}-inner` },
  };
  const left = [
    {
      owner: { target: stage.target('spaces'), deployment: stage.deployment() },
      leftover: namespace,
    },
  ];
  const confirmed = { ...(await prepareRemoval(stage.host, left)), typedNames: [] };
  await enforceGuards(stage.host, left, confirmed);

  await stage.sync(['db']);
  expect(await stateAfter(stage, prepared)).toBe('outdated');
  expect(await stage.statuses()).toEqual({ spaces: 'deployed' });
  await expect(enforceGuards(stage.host, left, confirmed)).rejects.toThrow(
    /did not choose: \S+\/db/,
  );
  stage.guards.protectedEnvironments = ['default'];
  const seen = { ...(await prepareRemoval(stage.host, left)), typedNames: [] };
  await expect(enforceGuards(stage.host, left, seen)).rejects.toThrow(/default is protected/);
});
