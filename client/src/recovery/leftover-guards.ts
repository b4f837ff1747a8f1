// The guards of a destroy, applied to deleting a leftover or removing its finalizers.
import type { Deployment } from '../../../common/src/protocol';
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
  for (const { owner, leftover } of chosen) {
    refuseNeverDestroy(owner, guards);
    if (leftover.ref.kind !== 'Namespace') continue;
    const deployment = await host.load(owner.deployment.entry, owner.deployment.environment);
    // A broken file would hide the labels that guards go by.
    const declaring = deployment.failures.length > 0 ? owner.deployment : deployment;
    const namespace = { ...owner.target, namespace: leftover.ref.name };
    warnings.push(...(await tenantWarnings(host, declaring, namespace)));
  }
  const names = chosen.flatMap(({ owner }) =>
    protectedNames(owner.deployment.environment, [owner.target], guards),
  );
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
