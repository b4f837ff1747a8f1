// Apply, Test and Update Lock File, with the real programs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { confirmationOf } from '../../../client/src/plan/confirmation';
import { prepare } from '../../../client/src/plan/prepare';
import { summarize } from '../../../client/src/run/execution/summary';
import { lockPaths } from '../../../server/src/features/environments/lock-paths';
import { startChartRepository } from '../../rig/chart-repository';
import { waitFor } from '../../rig/processes';
import { useCluster } from './fixture';
import { helmVersions, hook, newestHelm, outcomes, outputOf, release, type Stage } from './stage';

const plane = useCluster();
const asked = (stage: Stage, operation, names?: string[]) => ({
  ...stage.intent('sync', names),
  operation,
});
const textOf = (prepared) => confirmationOf(prepared, { file: 'helmfile.yaml' }).detail;

/** A folder of Helm plugins that has helm-diff, which is not among the tools that the tests fetch. */
const plugins = process.env.HELMFILE_TEST_HELM_PLUGINS ?? '';

test('without helm-diff, an apply is refused before anything runs', async () => {
  const stage = await plane.stage(newestHelm, { 'helmfile.yaml': { releases: [release('web')] } });
  await expect(stage.plan(asked(stage, 'apply'))).rejects.toMatchObject({
    message: expect.stringMatching(/needs the plugin helm-diff.*Sync Changed/),
    options: { lacksDiff: true },
  });
});

describe.runIf(plugins).each(helmVersions)('apply under Helm %i', (version) => {
  test('it changes what differs, and skips the rest', async () => {
    const state = (value: string, installed: boolean, ...more: object[]) => ({
      'helmfile.yaml': {
        releases: [
          release('same', {}, { hooks: [hook('presync', 'echo ran >> presync.log')] }),
          release('edited', { value }),
          release('old', {}, { installed }),
          ...more,
        ],
      },
    });
    const stage = await plane.stage(version, state('earlier-text', true));
    stage.env.HELM_PLUGINS = plugins;
    await stage.sync();
    stage.write(state('later-text', false, release('new')));
    const run = await stage.execute(asked(stage, 'apply'));
    expect(outcomes(run)).toEqual({
      same: 'has no difference, so it was skipped',
      edited: 'deployed at revision 2',
      old: 'destroyed',
      new: 'deployed at revision 1',
    });
    expect(summarize(run)).toEqual({
      tone: 'success',
      text: 'edited and new applied and old uninstalled; same had no difference',
    });
    expect(readFileSync(join(stage.folder, 'presync.log'), 'utf8')).toBe('ran\n');
    expect(outputOf(run)).not.toMatch(/(earlier|later)-text/);

    // A diff that fails belongs to its release, and its message is masked by what the call was given.
    stage.env.WORD = 'Tr0ub4dor-and-3';
    stage.write(state('last-text', false, release('new', { fail: 'ref+envsubst://$WORD' })));
    const failed = await stage.execute(asked(stage, 'apply'));
    expect(outcomes(failed)).toMatchObject({
      same: 'has no difference, so it was skipped',
      edited: `not started: helmfile stopped after ${stage.namespace}/new failed`,
      new: expect.stringMatching(/^failed: helm diff: [^]*execution error/),
    });
    expect(failed.problems).toEqual([]);
    expect(outputOf(failed)).not.toContain(stage.env.WORD);

    stage.host.hasGate = false;
    stage.write(state('last-text', false));
    expect(outcomes(await stage.execute(asked(stage, 'apply', ['same', 'edited'])))).toEqual({
      same: 'has no difference, so it was skipped',
      edited: 'deployed at revision 3',
    });
  });
});

const testPods = `{{- range $weight, $name := .Values.tests }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ $.Release.Name }}-{{ $name }}
  annotations: {helm.sh/hook: test, helm.sh/hook-weight: "{{ $weight }}"}
spec: {restartPolicy: Never, containers: [{name: main, image: app}]}
{{- end }}
`;

/** Does a node's work for a test's Pod. One of an earlier run has ended, and is passed over. */
async function endPod({ namespace }: Stage, name: string, phase: string) {
  const path = `/api/v1/namespaces/${namespace}/pods/${name}`;
  const request = plane.cluster().request;
  await waitFor(`the Pod ${name}`, async () => {
    const { body } = await request('GET', path);
    return (body as { status?: { phase?: string } }).status?.phase === 'Pending';
  });
  await request('PATCH', `${path}/status`, { status: { phase } });
}

test.each(helmVersions)('each test has its own result under Helm %i', async (version) => {
  const stage = await plane.stage(version, {
    'helmfile.yaml': {
      releases: [release('web', { tests: ['port', 'login'] }), release('bare'), release('absent')],
    },
    'chart/templates/tests.yaml': testPods,
  });
  await stage.sync(['web', 'bare']);
  const resultsOf = (run) =>
    run.progressOf(run.plan.subjects[0]).tests.map(({ name, outcome }) => `${name} ${outcome}`);

  const passing = await stage.start(asked(stage, 'test'));
  expect(textOf(passing.run.prepared)).toMatch(/Run the tests of:[^]*as not installed: \S+absent/);
  await endPod(stage, 'web-port', 'Succeeded');
  await endPod(stage, 'web-login', 'Succeeded');
  expect(outcomes(await passing.ended)).toEqual({ web: '2 tests passed', bare: 'has no tests' });
  expect(summarize(passing.run)).toEqual({
    tone: 'success',
    text: 'web passed; bare has no tests',
  });

  // The record still says that the second test passed. Helm 3 goes without the gate, as on Windows.
  stage.host.hasGate = version !== 3;
  const failing = await stage.start(asked(stage, 'test'));
  await endPod(stage, 'web-port', 'Failed');
  expect(resultsOf(await failing.ended)).toEqual(['Pod web-port failed', 'Pod web-login not run']);
  expect(outcomes(failing.run).web).toMatch(
    /^failed: Pod web-port \(1 test failed, 1 test not run/,
  );
  expect(summarize(failing.run).tone).toBe('error');
  expect(failing.run.problems).toEqual([]);
});

test('a test is a change for the guards and for the gate', async () => {
  const stage = await plane.stage(newestHelm, {
    'helmfile.yaml': {
      hooks: [hook('prepare', '[ ! -e armed ] || helm upgrade web ./chart --reuse-values -n NS')],
      releases: [release('web', { tests: ['port'] })],
    },
    'chart/templates/tests.yaml': testPods,
  });
  await stage.sync();
  stage.guards.readOnly = true;
  await expect(stage.plan(asked(stage, 'test'))).rejects.toThrow('Read-only mode');
  Object.assign(stage.guards, { readOnly: false, protectedEnvironments: ['default'] });
  expect(outcomes(await stage.execute(asked(stage, 'test'))).web).toMatch(/default is protected/);

  stage.guards.protectedEnvironments = [];
  stage.write({ armed: '' });
  expect(outcomes(await stage.execute(asked(stage, 'test'))).web).toMatch(
    /^not started: .*changed by someone else/,
  );
  expect(await stage.exists('pods', 'web-port')).toBe(false);
});

describe('Update Lock File', () => {
  const update = (stage: Stage, otherEnvironments: string[] = []) => ({
    ...asked(stage, 'deps'),
    otherEnvironments,
    lockPaths: lockPaths(stage.service.snapshot().entry(stage.deployment().entry).load('default')),
  });

  test('it mends a stale lock with no cluster, whatever the guards of clusters say', async () => {
    const repository = await startChartRepository();
    const state = (version: string) => ({
      'helmfile.yaml.gotmpl': `environments: {default: {values: [{v: ${version}}]}, prod: {values: [{v: 1.0.0}]}}
---
lockFilePath: pins.lock
repositories: [{name: acme, url: "${repository.url}"}]
releases: [{name: web, chart: acme/app, version: "{{ .Values.v }}"}]
`,
    });
    const stage = await plane.stage(newestHelm, state('1.0.0'));
    await repository.publish(join(stage.folder, 'chart'), '1.0.0', '2.0.0');
    stage.env.KUBECONFIG = join(stage.folder, 'no-such-file');
    Object.assign(stage.guards, { readOnly: true, protectedEnvironments: ['default'] });
    const first = await stage.execute(update(stage, ['prod']));
    expect(summarize(first)).toEqual({ tone: 'success', text: 'pins.lock updated' });
    expect(first.prepared.warnings).toEqual([]);
    stage.write({});
    expect(summarize(await stage.execute(update(stage))).text).toBe('no lock file changed');

    stage.write(state('2.0.0'));
    expect(stage.deployment().failures).toHaveLength(1);
    expect(textOf(await prepare(stage.host, update(stage, ['prod'])))).toContain(
      '⚠ The lock file is written for default alone, but prod takes acme/app 1.0.0.',
    );
    expect(summarize(await stage.execute(update(stage))).text).toBe('pins.lock updated');
    stage.write({});
    expect(stage.deployment().failures).toEqual([]);

    stage.write(state('9.0.0'));
    const failed = await stage.execute(update(stage));
    expect(summarize(failed)).toEqual({
      tone: 'error',
      text: 'helmfile deps failed; no lock file changed',
    });
    expect(failed.problems).toEqual([expect.stringContaining('9.0.0')]);
  });

  test("the workspace's commands reach no cluster, and the gate lets no change through", async () => {
    const stage = await plane.stage(newestHelm, {
      'helmfile.yaml.gotmpl': `# {{ exec "sh" (list "probe.sh") }}\nreleases: [{name: web, chart: ./chart}]\n`,
      'probe.sh': `kubectl get namespace NS >> kubectl.log 2>&1
"$GATES"/*/gate list >> helm.log 2>&1
"$GATES"/*/gate install web ./chart -n NS
true`,
    });
    stage.env.GATES = stage.host.storageFolder;
    const run = await stage.execute(update(stage));
    const logged = (name: string) => readFileSync(join(stage.folder, `${name}.log`), 'utf8');
    expect(logged('kubectl')).toContain('this-context-is-outside-the-plan');
    expect(logged('helm')).toContain('this-context-is-outside-the-plan');
    expect(run.problems).toEqual([expect.stringMatching(/tried to install.*not in the plan/)]);
    expect(summarize(run).tone).toBe('error');
    expect(await stage.statuses()).toEqual({});
  });
});
