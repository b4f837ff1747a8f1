// Finds what an uninstall would delete beyond the release itself, so that the user is warned.
import type { Deployment } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import type { KubeObject } from '../../cluster/model/objects';
import type { NamespaceRef, Target } from '../../cluster/model/types';
import { mapInParallel } from '../../util/concurrency';
import type { RunHost } from '../model/host';
import { isInstalled } from '../model/observe';
import { changesOf, nameOf, PlanRefusal, type Plan, type Subject } from '../model/plan';
import { neverDestroyMatch } from './guards';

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
export async function hazardsOf(host: RunHost, plan: Plan): Promise<string[]> {
  const subjects = uninstalledBy(plan);
  const unseen = subjects.filter(({ seen }) => seen.problem);
  const sentences = await mapInParallel(subjects.filter(isInstalled), (subject) =>
    hazardsIn(host, plan, subject).catch((error: unknown) => {
      if (error instanceof PlanRefusal) throw error;
      return [unreadWarning([subject])];
    }),
  );
  return [...sentences.flat(), ...(unseen.length > 0 ? [unreadWarning(unseen)] : [])];
}

function uninstalledBy(plan: Plan): Subject[] {
  return changesOf(plan).flatMap(({ subject, goal }) => (goal === 'gone' ? subject : []));
}

function unreadWarning(subjects: Subject[]): string {
  return `The objects of ${listed(subjects.map(nameOf))} could not be read. They may include a CRD, a Namespace or a claim.`;
}

async function hazardsIn(host: RunHost, plan: Plan, subject: Subject): Promise<string[]> {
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
  const leaving = uninstalledBy(plan).map(({ target }) => target);
  const tenants = await mapInParallel(namesOf('Namespace'), (namespace) =>
    tenantWarnings(host, plan.deployment, { ...subject.target, namespace }, leaving),
  );
  return [...sentences, ...tenants.flat()];
}

/**
 * Names the releases that go with a Namespace, other than those that are `leaving` anyway. Throws a
 * `PlanRefusal` if one is never destroyed. Where the cluster does not say, the declared ones count.
 */
export async function tenantWarnings(
  host: RunHost,
  deployment: Deployment,
  place: NamespaceRef,
  leaving: Target[] = [],
): Promise<string[]> {
  const { clusters } = host;
  const isHere = (target: Target | undefined) =>
    target?.server === place.server && target.namespace === place.namespace;
  const declared = deployment.releases.filter((one) => isHere(clusters.resolve(one).target));
  const recorded = await clusters.records.newest(place).catch(() => undefined);
  const tenants = [...new Set(recorded?.keys() ?? declared.map(({ name }) => name))]
    .filter((name) => !leaving.some((target) => isHere(target) && target.name === name))
    .map((name) => ({ ...place, name }));

  for (const target of tenants) {
    const declarations = declared.filter(({ name }) => name === target.name);
    const shield = (declarations.length > 0 ? declarations : [undefined])
      .map((release) => neverDestroyMatch({ target, release }, host.guards()))
      .find(Boolean);
    if (shield === undefined) continue;
    throw new PlanRefusal(
      `This would delete the Namespace ${place.namespace}, and with it ${target.name}, which matches the guard "${shield}".`,
      { setting: 'guards.neverDestroy' },
    );
  }
  const lost = listed(tenants.map((target) => nameOf({ target })));
  return [
    ...(lost ? [`That also removes releases which you did not choose: ${lost}.`] : []),
    ...(recorded ? [] : [`Which releases are in ${place.namespace} could not be read.`]),
  ];
}

/** Whether the chart tells Helm to leave this object when it uninstalls the release. */
export function isKept({ metadata }: KubeObject): boolean {
  return metadata.annotations?.['helm.sh/resource-policy']?.trim().toLowerCase() === 'keep';
}
