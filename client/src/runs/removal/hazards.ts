import type { Target } from '../../cluster/types';
import type { Host } from '../host';
import { mapInParallel } from '../parallel';
import { changesOf, nameOf, PlanRefusal, type Plan, type Subject } from '../plan';
import { shieldOf } from '../planning/guards';
import { isInstalled } from '../planning/world';
import { listed } from '../wording';
import { isKept } from './inventory';

/** Deleting one of these takes more along than the release put there. */
const consequences = new Map([
  ['CustomResourceDefinition', 'with every object of that kind in the cluster'],
  ['Namespace', 'with everything in it'],
  ['PersistentVolumeClaim', 'usually with its data'],
]);

export function consequenceOf(kind: string): string | undefined {
  return consequences.get(kind);
}

/**
 * A sentence for each uninstall that deletes a CRD, a Namespace or a claim. Throws a `PlanRefusal`
 * where such a Namespace holds a release that is never destroyed.
 */
export async function hazardsOf(host: Host, plan: Plan): Promise<string[]> {
  const removed = changesOf(plan).filter((one) => one.goal === 'gone' && isInstalled(one.subject));
  const sentences = await mapInParallel(removed, ({ subject }) =>
    hazardsIn(host, plan, subject).catch((error: unknown) => {
      if (error instanceof PlanRefusal) throw error;
      return [
        `What ${nameOf(subject)} holds could not be read. It may include a CRD, a Namespace or a claim.`,
      ];
    }),
  );
  return sentences.flat();
}

async function hazardsIn(host: Host, plan: Plan, subject: Subject): Promise<string[]> {
  const { records, objects } = host.clusters;
  const record = await records.read(subject.target);
  if (record?.problem) throw new Error(record.problem);
  const declared = await objects.ofManifest(subject.target, record?.payload?.manifest ?? '');
  const deleted = declared.filter((one) => !isKept(one.declared)).map(({ ref }) => ref);
  const namesOf = (kind: string) =>
    deleted.filter((ref) => ref.kind === kind).map(({ name }) => name);
  const sentences = [...consequences]
    .filter(([kind]) => namesOf(kind).length > 0)
    .map(
      ([kind, consequence]) =>
        `${nameOf(subject)} deletes the ${kind} ${listed(namesOf(kind), 4)}, ${consequence}.`,
    );
  const tenants = await mapInParallel(namesOf('Namespace'), (namespace) =>
    tenantsOf(host, plan, subject, namespace),
  );
  const lost = listed(tenants.flat());
  return lost
    ? [...sentences, `That also removes releases which you did not choose: ${lost}.`]
    : sentences;
}

/** The releases in a namespace that are not part of the plan. */
async function tenantsOf(host: Host, plan: Plan, owner: Subject, namespace: string) {
  const place = { ...owner.target, namespace };
  const isAt = (target: Target | undefined, name: string) =>
    target?.server === place.server && target.namespace === namespace && target.name === name;
  return [...(await host.clusters.records.newest(place)).keys()]
    .filter((name) => !plan.subjects.some(({ target }) => isAt(target, name)))
    .map((name) => {
      const release = plan.deployment.releases.find((one) =>
        isAt(host.clusters.resolve(one).target, name),
      );
      const tenant = { target: { ...place, name }, release };
      const shield = shieldOf(tenant, host.guards());
      if (shield === undefined) return nameOf(tenant);
      throw new PlanRefusal(
        `${nameOf(owner)} would delete the Namespace ${namespace}, and with it ${name}, which matches the guard "${shield}".`,
        { setting: 'guards.neverDestroy' },
      );
    });
}
