// Random runs, disturbed at random moments. HELMFILE_TEST_ROUNDS runs more seeds than `npm test` does.
import fc from 'fast-check';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { useCluster } from './fixture';
import { addContext, helmVersions, release } from './stage';

const plane = useCluster();
const rounds = Number(process.env.HELMFILE_TEST_ROUNDS ?? 3);
const names = ['a', 'b', 'c', 'd', 'e'];
const homeless = (name, fields = {}) => release(name, {}, { namespace: undefined, ...fields });
const files = (second = names.slice(1).map((name) => homeless(name)), more = {}) => ({
  'helmfile.yaml': { helmfiles: ['first.yaml', 'second.yaml'] },
  'first.yaml': { releases: [homeless('a')] },
  'second.yaml': { ...more, releases: second },
});

/** Each takes the stage, the other namespace and a release's name. */
const disturbances = {
  switchOff: (stage) =>
    stage.write(files(names.slice(1).map((name) => homeless(name, { installed: false })))),
  moveNamespace: (stage, other) => stage.write(files(undefined, { namespace: other })),
  moveContext: (stage) => stage.write(files(undefined, { helmDefaults: { kubeContext: 'other' } })),
  addStranger: (stage) =>
    stage.write(files([...names.slice(1), 'stranger'].map((name) => homeless(name)))),
  widenSelectors: (stage) =>
    stage.write({
      'helmfile.yaml': { helmfiles: ['first.yaml', { path: 'second.yaml', selectors: [] }] },
    }),
  nameAnother: (stage, _, name) =>
    stage.write(files(undefined, { helmDefaults: { args: ['--debug', name] } })),
  useContext: (stage) => stage.editKubeconfig((config) => (config['current-context'] = 'other')),
  setNamespace: (stage, other) =>
    stage.editKubeconfig(({ contexts }) => (contexts[0].context.namespace = other)),
  colleague: (stage, _, name) =>
    stage.helm('upgrade', '--install', name, './chart', '--set', 'value=colleague'),
};

const scenario = fc.record({
  operation: fc.constantFrom('sync', 'destroy'),
  chosen: fc.subarray(names, { minLength: 2 }),
  concurrency: fc.constantFrom(0, 1, 2),
  events: fc.array(
    fc.record({
      kind: fc.constantFrom(...Object.keys(disturbances)),
      name: fc.constantFrom(...names),
      afterCalls: fc.nat(2),
      milliseconds: fc.nat(400),
    }),
    { minLength: 2, maxLength: 4 },
  ),
});

test.each(
  helmVersions.flatMap((version) =>
    fc
      .sample(scenario, { seed: version, numRuns: rounds, unbiased: true })
      .map((one, index) => [version, index, one]),
  ),
)(
  'under Helm %i, round %i changes no record outside its plan',
  async (version, _, { operation, chosen, concurrency, events }) => {
    const stage = await plane.stage(version, files());
    const other = `${stage.namespace}-other`;
    stage.editKubeconfig(({ contexts }) => (contexts[0].context.namespace = stage.namespace));
    addContext(stage, 'other', other);
    await Promise.all(
      [[], ['--kube-context=other']].map((flags) =>
        stage.helmfile(...flags, 'sync', '--skip-deps'),
      ),
    );
    const [ownBefore, otherBefore] = [await stage.records(), await stage.records(other)];
    expect([ownBefore, otherBefore].map((records) => records.length)).toEqual([5, 5]);

    stage.spy.reset();
    const { run, ended } = await stage.start(stage.intent(operation, chosen, { concurrency }));
    const disturb = async ({ kind, name, afterCalls, milliseconds }) => {
      while (!run.isOver && (!run.places || stage.spy.started().length < afterCalls))
        await delay(10);
      await delay(milliseconds);
      await disturbances[kind](stage, other, name);
    };
    await Promise.all([ended, ...events.map(disturb)]);

    const touched = events.flatMap(({ kind, name }) => (kind === 'colleague' ? name : []));
    const isOutside = ({ name }) => !chosen.includes(name) && !touched.includes(name);
    const own = await stage.records();
    expect(await stage.records(other)).toEqual(otherBefore);
    expect(own.filter(isOutside)).toEqual(ownBefore.filter(isOutside));
    expect(chosen).toEqual(expect.arrayContaining(stage.spy.started()));
    if (operation === 'sync') expect(new Set(own.map(({ name }) => name))).toEqual(new Set(names));
    for (const subject of operation === 'sync' ? run.plan.subjects : []) {
      const revision = /^deployed at revision (\d+)/.exec(run.progressOf(subject).detail)?.[1];
      if (!revision) continue;
      const { stdout } = await stage.helm(
        'get',
        'values',
        subject.target.name,
        `--revision=${revision}`,
      );
      expect(stdout).not.toContain('colleague');
    }
  },
);
