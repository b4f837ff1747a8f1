// The guards of a destroy, applied to deleting a leftover or removing its finalizers.
import { groupBy } from '../../../common/src/collections';
import type { Deployment } from '../../../common/src/protocol';
import { isSameRelease, targetKey } from '../cluster/model/types';
import {
  protectedNames,
  refuseNeverDestroy,
  refuseReadOnly,
  untypedNameProblem,
} from '../plan/guards/guards';
import { tenantWarnings } from '../plan/guards/hazards';
import type { RunHost } from '../plan/model/host';
import { PlanRefusal, type Subject } from '../plan/model/plan';
import type { Leftover } from '../run/removal/leftover';

/** The release that left something behind, with what its guards depend on. */
export type LeftoverOwner = Pick<Subject, 'target' | 'release'> & { deployment: Deployment };

export interface OwnedLeftover {
  owner: LeftoverOwner;
  leftover: Leftover;
}

/** What the user must see and type first. Throws a `PlanRefusal` where a guard forbids the removal. */
export async function prepareRemoval(host: RunHost, chosen: OwnedLeftover[]) {
  const guards = host.guards();
  refuseReadOnly(guards);
  const warnings: string[] = [];
  const names: string[] = [];
  for (const [owner, rows] of groupBy(chosen, (one) => one.owner)) {
    const { target } = owner;
    refuseNeverDestroy(owner, guards);
    const origin = host
      .remains()
      .find((one) => targetKey(one.target) === targetKey(target))?.origin;
    // A list can be on display in another environment than the one whose guards its release is under.
    const { entry, environment } = owner.release ? owner.deployment : (origin ?? owner.deployment);
    for (const name of [environment, origin?.environment ?? environment])
      names.push(...protectedNames(name, [target], guards));

    const loaded = await host.load(entry, environment).catch(() => undefined);
    // A broken file would hide the labels that guards go by.
    const declaring = loaded?.failures.length === 0 ? loaded : owner.deployment;
    for (const release of declaring.releases.filter(({ name }) => name === target.name)) {
      const place = host.clusters.resolve(release).target;
      if (place && isSameRelease(place, target)) refuseNeverDestroy({ target, release }, guards);
    }
    for (const { ref } of rows.map(({ leftover }) => leftover)) {
      if (ref.kind !== 'Namespace') continue;
      warnings.push(...(await tenantWarnings(host, declaring, { ...target, namespace: ref.name })));
    }
  }
  return { warnings, namesToType: [...new Set(names)] };
}

/** Asks the guards again just before the removal, since a dialog can stay open for long. */
export async function enforceGuards(
  host: RunHost,
  chosen: OwnedLeftover[],
  confirmed: { warnings: string[]; typedNames: string[] },
): Promise<void> {
  const { warnings, namesToType } = await prepareRemoval(host, chosen);
  const unseen = warnings.find((warning) => !confirmed.warnings.includes(warning));
  const problem = unseen ?? untypedNameProblem(namesToType, confirmed.typedNames);
  if (problem) throw new PlanRefusal(`Nothing was removed. ${problem}`);
}
