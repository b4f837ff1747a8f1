// What the planners of syncs, destroys and remedies share.
import { groupBy } from '../../../../common/src/collections';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import { PlanRefusal, type Address, type Step } from '../model/plan';
import type { Addresser } from './addressing';
import type { PlanInputs } from './inputs';

/** The steps for one kind of request, and what the user should know of their arrangement. */
export interface Draft {
  steps: Step[];
  notes: string[];
  /** Those of the notes that name a release which `neverDestroy` kept out. */
  guarded?: string[];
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
  return new PlanRefusal(
    `helmfile would also act on ${idsOf(extra)}, so nothing was started. ${whyReached(deployment, extra)}`,
    { include: extra },
  );
}

/** Why no selector leaves these releases out. */
export function whyReached({ states }: Deployment, extra: Release[]): string {
  const overriding = new Set(states.filter(({ selectors }) => selectors).map(({ key }) => key));
  return extra.some(({ state }) => overriding.has(state))
    ? 'A helmfiles entry has selectors of its own, which replace any that helmfile is given.'
    : 'No label tells these releases apart, and selectors cannot name a context.';
}

/** Cuts a list wherever the key changes, and so keeps its order. */
export function stretchesOf<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[][] {
  const stretches: Item[][] = [];
  let lastKey: unknown;
  for (const item of items) {
    const key = keyOf(item);
    if (stretches.length === 0 || key !== lastKey) stretches.push([]);
    stretches.at(-1)?.push(item);
    lastKey = key;
  }
  return stretches;
}

/** These releases in helmfile's order of files, cut wherever the Helm program changes. */
export function stretchesByHelm(inputs: PlanInputs, releases: Release[]): Release[][] {
  const byState = groupBy(releases, ({ state }) => state);
  const states = inputs.deployment.states.filter(({ key }) => byState.has(key));
  return stretchesOf(states, (state) => inputs.helmOf(state)).map((stretch) =>
    stretch.flatMap(({ key }) => byState.get(key) ?? []),
  );
}

/**
 * The addresses that reach exactly these releases, in the order of a sync. A step hands all its calls
 * to one Helm, so files that name different ones share no address.
 */
export function exactAddresses(
  inputs: PlanInputs,
  addresser: Addresser,
  releases: Release[],
): Address[] {
  const covers = stretchesByHelm(inputs, releases).map((own) => addresser.cover(own));
  const extra = [...new Set(covers.flatMap((cover) => cover.extra))];
  const unwanted = extra.filter((release) => !releases.includes(release));
  if (unwanted.length > 0) throw overreach(inputs, unwanted);
  if (extra.length > 0) {
    throw new PlanRefusal(
      `The state files name different helmBinary programs, and no selector parts ${idsOf(extra)} from the releases of the other program. ` +
        'Give them a label that differs, or choose one Helm for all in the settings.',
      { setting: 'helmPath' },
    );
  }
  return covers.flatMap(({ addresses }) => addresses);
}
