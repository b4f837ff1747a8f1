// Runs on a cluster that could not be read when the plan was made.
import { expect, test } from 'vitest';
import { hazardsOf } from '../../../client/src/plan/guards/hazards';
import { ChangeRun } from '../../../client/src/run/execution/change-run';
import { planOf } from './world';

function unseenPlan(operation: 'sync' | 'destroy') {
  const plan = planOf(operation, { releases: [{ name: 'web' }] });
  const { seen } = plan.subjects[0];
  plan.subjects[0].seen = { problem: 'No answer.' };
  return { plan, seen };
}

test('a destroy warns that it cannot tell what goes', async () => {
  expect(await hazardsOf({}, unseenPlan('destroy').plan)).toEqual([
    expect.stringMatching(/ns\/web could not be read.*a Namespace/),
  ]);
});

test('a failed sync is no success because some revision is deployed afterwards', async () => {
  const { plan, seen } = unseenPlan('sync');
  const { signal } = new AbortController();
  const phases = [];
  const context = {
    clusters: { records: { read: async () => undefined } },
    observe: async () => () => seen,
    expected: new Map(),
    stopped: signal,
    interrupted: signal,
    print() {},
    report: (_, { phase }) => phases.push(phase),
  };
  const run = new ChangeRun(context, plan.steps[0].changes[0]);
  await run.finish({ code: 1, stdout: '', stderr: 'Error: no' });
  expect(await run.cleared).toBe(false);
  expect(phases).toEqual(['failed']);
});
