// Runs on a cluster that could not be read when the plan was made.
import { expect, test } from 'vitest';
import { hazardsOf } from '../../../client/src/plan/guards/hazards';
import { reportFailures } from '../../../client/src/run/execution/results';
import { Transcript } from '../../../client/src/run/output/transcript';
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
    host: { clusters: { records: { read: async () => undefined } } },
    expected: new Map(),
    stopped: signal,
    interrupted: signal,
    report: (_, { phase }) => phases.push(phase),
  };
  const attempt = { transcript: new Transcript(), succeeded: false, serial: true };
  expect(await reportFailures(context, plan.steps[0], attempt, () => seen)).toEqual([]);
  expect(phases).toEqual(['unchecked']);
});
