// What the planners of syncs, destroys and remedies share.
import type { Release } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import { PlanRefusal, type Step } from '../model/plan';
import type { Addresser } from './addressing';
import type { PlanInputs } from './inputs';

/** The steps for one kind of request, and what the user should know of their arrangement. */
export interface Draft {
  steps: Step[];
  notes: string[];
}

export function idsOf(releases: Release[]): string {
  return listed(releases.map(({ id }) => id));
}

/** Leaves out, with a note, the releases that helmfile would pass over. */
export function reachable(addresser: Addresser, releases: Release[], notes: string[]): Release[] {
  const reached = new Set(addresser.whole().reached);
  const disabled = releases.filter(({ enabled }) => !enabled);
  const unselected = releases.filter((release) => release.enabled && !reached.has(release));
  if (disabled.length > 0) notes.push(`Left out, as disabled by a condition: ${idsOf(disabled)}.`);
  if (unselected.length > 0) {
    notes.push(`Left out by the selectors of a helmfiles entry: ${idsOf(unselected)}.`);
  }
  return releases.filter((release) => reached.has(release));
}

export function overreach({ deployment }: PlanInputs, extra: Release[]): PlanRefusal {
  const overriding = new Set(
    deployment.states.filter(({ selectors }) => selectors).map(({ key }) => key),
  );
  const cause = extra.some(({ state }) => overriding.has(state))
    ? 'A helmfiles entry has selectors of its own, which replace any that helmfile is given.'
    : 'No label tells these releases apart, and selectors cannot name a context.';
  return new PlanRefusal(
    `helmfile would also act on ${idsOf(extra)}, so nothing was started. ${cause}`,
    { include: extra },
  );
}
