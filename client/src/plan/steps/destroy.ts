// Plans the steps of a destroy.
import { groupBy } from '../../../../common/src/collections';
import type { Release } from '../../../../common/src/protocol';
import { neverDestroyMatch } from '../guards/guards';
import type { StepAction, Change, RunOptions, Step } from '../model/plan';
import { destroyAction, hasStateHooks, helmSuffices, uninstallAction } from './actions';
import { Addresser } from './addressing';
import { exactAddresses, idsOf, reachable, type Draft } from './draft';
import { orderGroups, type Group } from './groups';
import { distinctSubjects, idOf, subjectOf, type PlanInputs } from './inputs';

/**
 * Makes one step for each release, dependents first, so that each has its own outcome and none is cut
 * short. Releases share a step only for a state's own hooks, or where no selector parts them.
 */
export function draftDestroy(inputs: PlanInputs, chosen: Release[], options: RunOptions): Draft {
  const notes: string[] = [];
  const addresser = new Addresser(inputs.deployment);
  const guarded: string[] = [];
  const reached = reachable(addresser, withTwins(inputs, chosen), notes);
  const releases = withoutGuarded(inputs, reached, guarded);
  notes.push(...guarded);
  if (releases.length === 0) return { steps: [], notes, guarded };

  const hooked = hasStateHooks(inputs.deployment);
  const sets = hooked ? [releases] : inseparableSets(inputs, addresser, releases);
  const steps = new Map<Group, Step[]>();
  const lastOf = (groups: Group[]) => groups.flatMap((group) => steps.get(group)?.at(-1) ?? []);
  for (const group of orderGroups(inputs.deployment, sets)) {
    const own: Step[] = [];
    for (const [action, members] of actionsFor(inputs, addresser, group.releases, options, notes)) {
      const subjects = distinctSubjects(members.map((release) => subjectOf(inputs, release)));
      const changes = subjects.map((subject): Change => ({ subject, goal: 'gone' }));
      const needs = [...lastOf(group.needs), ...own.slice(-1)];
      own.push({ action, changes, needs, after: lastOf(group.after) });
      if (changes.length > 1) notes.push(sharingNote(members, hooked));
    }
    steps.set(group, own);
  }
  return { steps: [...steps.values()].flat(), notes };
}

/** Another declaration of a chosen release is the same release in the cluster. */
function withTwins(inputs: PlanInputs, chosen: Release[]): Release[] {
  const picked = new Set(chosen);
  const ids = new Set(chosen.filter(({ enabled }) => enabled).map((one) => idOf(inputs, one)));
  ids.delete(undefined);
  return inputs.deployment.releases.filter(
    (release) => picked.has(release) || (release.enabled && ids.has(idOf(inputs, release))),
  );
}

function withoutGuarded(inputs: PlanInputs, releases: Release[], notes: string[]): Release[] {
  const shielded = new Set<string | undefined>();
  for (const release of releases) {
    const subject = subjectOf(inputs, release);
    const shield = neverDestroyMatch(subject, inputs.guards);
    if (shield === undefined) continue;
    shielded.add(subject.id);
    notes.push(`${release.id} is never destroyed: it matches the guard "${shield}".`);
  }
  return releases.filter((release) => !shielded.has(idOf(inputs, release)));
}

/** Each release with the chosen ones that its address also reaches. The sets may overlap. */
function inseparableSets(
  inputs: PlanInputs,
  addresser: Addresser,
  releases: Release[],
): Release[][] {
  const chosen = new Set(releases);
  const twins = groupBy(releases, (release) => idOf(inputs, release));
  return [...twins.values()].map((same) => {
    const { reached } = addresser.closest(same);
    return reached.every((release) => chosen.has(release)) ? reached : same;
  });
}

function actionsFor(
  inputs: PlanInputs,
  addresser: Addresser,
  releases: Release[],
  options: RunOptions,
  notes: string[],
): [StepAction, Release[]][] {
  const { deployment } = inputs;
  const [subject, another] = distinctSubjects(
    releases.map((release) => subjectOf(inputs, release)),
  );
  if (subject && !another && releases.every((release) => helmSuffices(release, deployment))) {
    const { extra } = addresser.cover(releases);
    const status = subject.seen.record?.status;
    const overlooked = status === 'superseded' || status === 'unknown';
    if (overlooked || extra.length > 0) {
      const reason = overlooked ? `overlook it as ${status}` : `also destroy ${idsOf(extra)}`;
      notes.push(`Helm itself uninstalls ${subject.release.id}, since helmfile would ${reason}.`);
      return [[uninstallAction(subject, options), releases]];
    }
  }
  return exactAddresses(inputs, addresser, releases)
    .toReversed()
    .map((address) => [destroyAction(address, deployment, options), address.reached.toReversed()]);
}

function sharingNote(releases: Release[], hooked: boolean): string {
  return hooked
    ? "The releases share one helmfile process, since the state's prepare and cleanup hooks must run once."
    : `${idsOf(releases)} share one helmfile process, since selectors cannot part them.`;
}
