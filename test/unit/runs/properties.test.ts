import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PlanRefusal, type Plan, type Step } from '../../../client/src/plan/model/plan';
import { Scheduler } from '../../../client/src/run/execution/scheduler';
import type { Release } from '../../../common/src/protocol';
import { planOf, type Sketch } from './world';

const seeded = { seed: 20_261_225, numRuns: 600 };

const releaseTraits = fc.record({
  name: fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f'),
  namespace: fc.constantFrom('x', 'x', 'y', ''),
  kubeContext: fc.constantFrom('', '', '', 'west'),
  state: fc.constantFrom('first', 'second', 'root', 'root'),
  tags: fc.constantFrom<Record<string, string>>({}, { tier: 'web' }, { tier: 'data' }),
  enabled: fc.constantFrom(true, true, true, true, false),
  hooks: fc.constantFrom([], [], [{ events: ['preuninstall'], name: 'sh' }]),
  needs: fc.array(fc.nat(8), { maxLength: 3 }),
  chosen: fc.constantFrom(true, true, false),
});
const override = fc.constantFrom(
  undefined,
  undefined,
  undefined,
  [],
  ['tier=data'],
  ['tier!=web', 'name=a'],
);

const requests = fc
  .tuple(
    fc.array(releaseTraits, { minLength: 1, maxLength: 9, size: 'max' }),
    override,
    override,
    fc.nat(9),
  )
  .map(([traits, first, second, hook]) => {
    const order = ['first', 'second', 'root'];
    const sorted = traits
      .toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state))
      .filter((one, index, all) => index === all.findIndex((other) => isDuplicate(one, other)));
    const releases = sorted.map((one, index) => ({
      ...one,
      key: `k${index}`,
      needs: one.needs
        .filter((need) => need < index && sorted[need]!.state === one.state)
        .map((need) => `k${need}`),
    }));
    const states = [
      { key: 'first', parent: 'root', selectors: first },
      { key: 'second', parent: 'root', selectors: second },
      { key: 'root', hooks: hook === 0 ? [{ events: ['prepare'], name: 'sh' }] : [] },
    ];
    const sketch: Sketch = { releases, states, guards: { neverDestroy: ['name=f'] } };
    return { sketch, chosen: releases.filter((one) => one.chosen).map(({ key }) => key) };
  });

type Identity = Pick<Release, 'name' | 'namespace' | 'kubeContext'>;
const identity = ({ kubeContext, namespace, name }: Identity) =>
  `${kubeContext}/${namespace}/${name}`;

function isDuplicate(a: Identity & { state: string }, b: Identity & { state: string }): boolean {
  return a.state === b.state && identity(a) === identity(b);
}

function tryPlan(
  operation: 'sync' | 'destroy',
  sketch: Sketch,
  chosen: string[],
): Plan | undefined {
  try {
    return planOf(operation, sketch, chosen);
  } catch (error) {
    if (error instanceof PlanRefusal) return undefined;
    throw error;
  }
}

/** What helmfile does with a step's arguments, worked out from their text alone. */
function touchedBy({ action, changes }: Step, { deployment }: Plan): Release[] {
  if (action.kind !== 'helmfile') return changes.map(({ subject }) => subject.release!);
  const { state: start, selectors } = action.address;
  const terms = (selector: string) => selector.split(',').map((term) => term.split(/(!?=)/));
  const selects = (all: string[], { labels }: Release) =>
    all.length === 0 ||
    all.some((one) =>
      terms(one).every(
        ([key, sign, value]) => (new Map(labels).get(key!) === value) === (sign === '='),
      ),
    );
  const clash = (a: string, b: string) =>
    terms(a).some((x) =>
      terms(b).some((y) => x[0] === y[0] && x[1] === '=' && y[1] === '=' && x[2] !== y[2]),
    );
  return deployment.releases.filter((release) => {
    if (!release.enabled || (start && start.key !== release.state)) return false;
    const own = start
      ? undefined
      : deployment.states.find(({ key }) => key === release.state)!.selectors;
    if (!own) return selects(selectors, release);
    const skipped =
      selectors.length * own.length > 0 && selectors.every((a) => own.every((b) => clash(a, b)));
    return !skipped && selects(own, release);
  });
}

test.each(['sync', 'destroy'] as const)(
  'a %s touches exactly what its plan shows, and only what was chosen',
  (operation) => {
    let planned = 0;
    fc.assert(
      fc.property(requests, ({ sketch, chosen }) => {
        const plan = tryPlan(operation, sketch, chosen);
        if (!plan) return;
        planned++;
        const allowed = plan.deployment.releases
          .filter(({ key }) => chosen.includes(key))
          .map(identity);
        for (const step of plan.steps) {
          const touched = new Set(touchedBy(step, plan).map(identity));
          expect(touched).toEqual(
            new Set(step.changes.map(({ subject }) => identity(subject.release!))),
          );
          expect(allowed).toEqual(expect.arrayContaining([...touched]));
        }
        if (operation === 'destroy')
          expect(plan.subjects.map(({ target }) => target.name)).not.toContain('f');
      }),
      seeded,
    );
    expect(planned).toBeGreaterThan(seeded.numRuns / 2);
  },
);

/** What needs a release, directly or not. */
function dependentsOf(release: Release, { deployment }: Plan): Release[] {
  const direct = deployment.releases.filter(({ needs }) => needs.includes(release.key));
  return direct.flatMap((one) => [one, ...dependentsOf(one, { deployment } as Plan)]);
}

const events = fc.array(
  fc.oneof(
    {
      weight: 12,
      arbitrary: fc.record({ end: fc.nat(9), succeeds: fc.constantFrom(true, true, true, false) }),
    },
    { weight: 3, arbitrary: fc.record({ limit: fc.nat(4) }) },
    { weight: 1, arbitrary: fc.constant({ stop: true }) },
  ),
  { maxLength: 14, size: 'max' },
);

test('a destroy is never over its limit or out of order, and holds back only what a failure needs', async () => {
  await fc.assert(
    fc.asyncProperty(
      requests,
      fc.nat(4),
      events,
      async ({ sketch, chosen }, firstLimit, script) => {
        const plan = tryPlan('destroy', sketch, chosen);
        if (!plan) return;
        let limit = firstLimit;
        let stopped = false;
        const running = new Map<Step, { helms: number; end: (succeeded: boolean) => void }>();
        const results = new Map<Step, boolean | 'skipped'>();
        const faults: string[] = [];
        const stepsOfDependents = (step: Step) => {
          const dependents = touchedBy(step, plan).flatMap((release) =>
            dependentsOf(release, plan),
          );
          return plan.steps.filter(
            (other) =>
              other !== step && touchedBy(other, plan).some((one) => dependents.includes(one)),
          );
        };
        const scheduler = new Scheduler(plan.steps, limit, {
          run: (step, slots) =>
            new Promise((end) => {
              running.set(step, { helms: slots || step.changes.length, end });
              const helms = [...running.values()].reduce((sum, one) => sum + one.helms, 0);
              if (limit > 0 && helms > limit) faults.push('over the limit');
              if (stopped) faults.push('started after Stop');
              if (results.has(step)) faults.push('started twice');
              if (stepsOfDependents(step).some((other) => results.get(other) !== true))
                faults.push('before a dependent');
            }),
          skip(step, blocker) {
            results.set(step, 'skipped');
            const justified =
              stopped || (blocker && step.needs.includes(blocker) && results.get(blocker) !== true);
            if (!justified) faults.push('held back without cause');
          },
        });
        const finished = scheduler.run();
        for (let index = 0; results.size < plan.steps.length; index++) {
          const event = script[index] ?? { end: 0, succeeds: true };
          if ('limit' in event) scheduler.setLimit((limit = event.limit));
          else if ('stop' in event) {
            stopped = true;
            scheduler.stop();
          } else {
            expect(running.size, 'stalled').toBeGreaterThan(0);
            const [step, { end }] = [...running][event.end % running.size]!;
            running.delete(step);
            results.set(step, event.succeeds);
            end(event.succeeds);
          }
          await new Promise((resolve) => setImmediate(resolve));
        }
        await finished;
        expect(faults).toEqual([]);
      },
    ),
    seeded,
  );
});
