// Finds what a plan would lose in the cluster beyond what was asked, so that the user is warned.
import type { Deployment } from '../../../../common/src/protocol';
import { listed } from '../../../../common/src/wording';
import { DeadServers } from '../../cluster/model/dead-servers';
import type { KubeObject } from '../../cluster/model/objects';
import type { NamespaceRef, Target } from '../../cluster/model/types';
import { mapInParallel } from '../../util/concurrency';
import type { RunHost } from '../model/host';
import { isInstalled } from '../model/observe';
import { changesOf, nameOf, PlanRefusal, type Plan, type Subject } from '../model/plan';
import { neverDestroyMatch } from './guards';
import { controllerWarnings, vanishingWarnings } from './unfinished-deletions';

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
 * A sentence for each uninstall that deletes a CRD, a Namespace or a claim, and for each unfinished
 * deletion in the plan's way. Throws a `PlanRefusal` where such a Namespace holds a release that is
 * never destroyed.
 */
export async function hazardsOf(host: RunHost, plan: Plan): Promise<string[]> {
  const subjects = uninstalledBy(plan);
  const removed = subjects.filter(isInstalled);
  const deployed = changesOf(plan).flatMap(({ subject, goal }) =>
    goal === 'deployed' && !subject.seen.problem ? subject : [],
  );
  const unread = new Set(subjects.filter(({ seen }) => seen.problem));
  const deadServers = new DeadServers();
  const [vanishing, controllers, losses] = await Promise.all([
    vanishingWarnings(host, deployed, deadServers),
    controllerWarnings(host, plan, removed, deadServers),
    mapInParallel(removed, (subject) =>
      deadServers
        .ask(subject.target, () => hazardsIn(host, plan, subject))
        .catch((error: unknown) => {
          if (error instanceof PlanRefusal) throw error;
          unread.add(subject);
          return [];
        }),
    ),
  ]);
  const blind = unread.size > 0 ? [unreadWarning(subjects.filter((one) => unread.has(one)))] : [];
  return [...controllers, ...losses.flat(), ...vanishing, ...blind];
}

function uninstalledBy(plan: Plan): Subject[] {
  return changesOf(plan).flatMap(({ subject, goal }) => (goal === 'gone' ? subject : []));
}

function unreadWarning(subjects: Subject[]): string {
  return `The objects of ${listed(subjects.map(nameOf))} could not be read. They may include a CRD, a Namespace or a claim.`;
}

async function hazardsIn(host: RunHost, plan: Plan, subject: Subject): Promise<string[]> {
  const { records, objects } = host.clusters;
  const { target, seen } = subject;
  const outline = seen.record ? await records.outline(target, seen.record) : '';
  const declared = await objects.ofManifest(target, outline);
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
