// Plans the steps of a sync, and of an apply.
import type { Release } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import { isStuck } from '../../cluster/model/releases';
import { neverDestroyMatch } from '../guards/guards';
import { Needs } from '../model/needs';
import {
  changesOf,
  nameOf,
  PlanRefusal,
  type Change,
  type RunOptions,
  type Step,
} from '../model/plan';
import { asApply, syncAction } from './actions';
import { Addresser } from './addressing';
import { exactAddresses, idsOf, reachable, stretchesByHelm, type Draft } from './draft';
import { distinctSubjects, subjectOf, syncedSubjectOf, type PlanInputs } from './inputs';

/** Makes one step for the entry file, so that hooks, repositories and order are as in a terminal. */
export function draftSync(inputs: PlanInputs, chosen: Release[], options: RunOptions): Draft {
  const notes: string[] = [];
  const addresser = new Addresser(inputs.deployment);
  const asked = options.includeNeeds ? withNeeds(inputs, chosen, notes) : chosen;
  const guarded: string[] = [];
  const releases = reachable(addresser, asked, notes).filter((release) => {
    const shield = release.installed
      ? undefined
      : neverDestroyMatch(subjectOf(inputs, release), inputs.guards);
    if (shield) guarded.push(`${release.id} is not uninstalled: it matches the guard "${shield}".`);
    return !shield;
  });
  notes.push(...guarded);
  refuseStuck(inputs, releases);
  const steps = syncSteps(inputs, addresser, releases, options);
  const programCount = stretchesByHelm(inputs, releases).length;
  if (programCount > 1) {
    notes.push(
      `helmfile is run ${steps.length} times, since the files name different helmBinary programs.`,
    );
  } else if (steps.length > 1) {
    notes.push('Each state file is run by itself, since the entry file would reach further.');
  }
  return { steps, notes, guarded };
}

/** The plan of a sync, of which helmfile carries out only what helm-diff finds to differ. */
export function draftApply(inputs: PlanInputs, chosen: Release[], options: RunOptions): Draft {
  const { steps, notes, guarded } = draftSync(inputs, chosen, options);
  // The steps refer to each other, so they are changed in place.
  for (const step of steps) step.action = asApply(step.action);
  const failed = changesOf({ steps })
    .filter(({ goal, subject }) => goal === 'deployed' && subject.seen.record?.status === 'failed')
    .map(({ subject }) => nameOf(subject));
  if (steps.length > 0)
    notes.push('A release with no difference is skipped, with its presync and postsync hooks.');
  if (failed.length > 0)
    notes.push(`If skipped, these stay failed until a sync: ${listed(failed)}.`);
  return { steps, notes, guarded };
}

export function syncSteps(
  inputs: PlanInputs,
  addresser: Addresser,
  releases: Release[],
  options: RunOptions,
  takesBack = false,
): Step[] {
  const steps: Step[] = [];
  const addresses = exactAddresses(inputs, addresser, releases);
  for (const address of addresses) {
    const changes = distinctSubjects(
      address.reached.map((release) => syncedSubjectOf(inputs, release)),
    ).map((subject): Change => ({
      subject,
      goal: subject.release.installed ? 'deployed' : 'gone',
    }));
    steps.push({
      action: syncAction(address, inputs.deployment, options, takesBack),
      changes,
      needs: steps.slice(-1),
      after: [],
    });
  }
  const reached = addresses.flatMap((address) => address.reached);
  refuseContradiction(inputs, reached, changesOf({ steps }));
  return steps;
}

function withNeeds({ deployment }: PlanInputs, chosen: Release[], notes: string[]): Release[] {
  const needed = new Needs(deployment).of(chosen.filter(({ installed }) => installed));
  const added = [...needed].filter((release) => !chosen.includes(release));
  const wanted = added.filter(({ enabled, installed }) => enabled && installed);
  const switchedOff = added.filter((release) => !wanted.includes(release));
  if (wanted.length > 0) notes.push(`Included as needs: ${idsOf(wanted)}.`);
  if (switchedOff.length > 0) {
    notes.push(`Needed, but switched off in the state and left alone: ${idsOf(switchedOff)}.`);
  }
  const all = new Set([...chosen, ...wanted]);
  return deployment.releases.filter((release) => all.has(release));
}

function refuseStuck(inputs: PlanInputs, releases: Release[]): void {
  const stuck = releases
    .filter(({ installed }) => installed)
    .map((release) => subjectOf(inputs, release))
    .filter(({ seen }) => seen.record && isStuck(seen.record.status));
  if (stuck.length === 0) return;
  const names = listed(stuck.map((one) => `${nameOf(one)} is ${one.seen.record?.status}`));
  throw new PlanRefusal(`Helm would refuse this sync: ${names}.`, { stuck });
}

/** The plan can show only one fate for a release that two declarations share. */
function refuseContradiction(inputs: PlanInputs, releases: Release[], changes: Change[]): void {
  const goals = new Map(changes.map(({ subject, goal }) => [subject.id, goal]));
  const odd = releases.find(
    (release) => (goals.get(subjectOf(inputs, release).id) === 'deployed') !== release.installed,
  );
  if (!odd) return;
  throw new PlanRefusal(
    `${odd.id} is declared twice, once with installed: false. Remove one of the two declarations.`,
  );
}
