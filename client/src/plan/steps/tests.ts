// Plans the steps of a test.
import type { Release } from '../../../../common/src/protocol';
import { isStuck } from '../../cluster/model/releases';
import { isInstalled } from '../model/observe';
import type { Change, RunOptions, Step } from '../model/plan';
import { testAction } from './actions';
import { Addresser } from './addressing';
import { exactAddresses, idsOf, reachable, type Draft } from './draft';
import { distinctSubjects, subjectOf, type PlanInputs } from './inputs';

/** As a rule this is one step. Of several, none is held back by the failure of another. */
export function draftTest(inputs: PlanInputs, chosen: Release[], options: RunOptions): Draft {
  const notes: string[] = [];
  const addresser = new Addresser(inputs.deployment);
  let releases = reachable(addresser, chosen, notes);
  const leaveOut = (reason: string, applies: (release: Release) => boolean) => {
    const left = releases.filter(applies);
    if (left.length > 0) notes.push(`Left out, as ${reason}: ${idsOf(left)}.`);
    releases = releases.filter((release) => !left.includes(release));
  };
  leaveOut('installed: false', ({ installed }) => !installed);
  leaveOut('not installed', (release) => {
    const subject = subjectOf(inputs, release);
    return !isInstalled(subject) && !subject.seen.problem;
  });
  // A test writes back the record that it read, which would undo what another Helm wrote meanwhile.
  leaveOut('stuck or being changed', (release) => {
    const { record } = subjectOf(inputs, release).seen;
    return !!record && isStuck(record.status);
  });

  const steps: Step[] = [];
  for (const address of exactAddresses(inputs, addresser, releases)) {
    const subjects = distinctSubjects(address.reached.map((one) => subjectOf(inputs, one)));
    steps.push({
      action: testAction(address, options),
      changes: subjects.map((subject): Change => ({ subject, goal: 'tested' })),
      needs: [],
      after: steps.slice(-1),
    });
  }
  if (steps.length > 0)
    notes.push(
      'Tests create their Pods in the cluster, and Helm writes the results to its record.',
    );
  return { steps, notes };
}
