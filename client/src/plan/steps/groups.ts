// Orders the releases of a destroy, so that each goes after those that need it.
import type { Deployment, Release } from '../../../../common/src/protocol';
import { closure, Needs } from '../model/needs';

/** Releases that are destroyed together. */
export interface Group {
  releases: Release[];
  /** The groups that hold its dependents. */
  needs: Group[];
  /** The groups of the state file that helmfile would destroy just before its own. */
  after: Group[];
}

/**
 * Joins sets that overlap or would wait for each other, and orders the result for a destroy: each
 * group comes after those that it waits for.
 */
export function orderGroups(deployment: Deployment, sets: Release[][]): Group[] {
  let groups = link(deployment, sets);
  for (let ring = ringIn(groups); ring; ring = ringIn(groups)) {
    const joined = ring.flatMap(({ releases }) => releases);
    groups = link(deployment, [...groups.map(({ releases }) => releases), joined]);
  }
  const ordered = new Set<Group>();
  const visited = new Set<Group>();
  const visit = (group: Group) => {
    if (visited.has(group)) return;
    visited.add(group);
    earlier(group).forEach(visit);
    ordered.add(group);
  };
  groups.forEach(visit);
  return [...ordered];
}

const earlier = ({ needs, after }: Group) => [...needs, ...after];

function link(deployment: Deployment, sets: Release[][]): Group[] {
  const groupOf = new Map<Release, Group>();
  for (const set of sets) {
    const members = new Set(set.flatMap((release) => groupOf.get(release)?.releases ?? release));
    const group: Group = { releases: [...members], needs: [], after: [] };
    for (const release of members) groupOf.set(release, group);
  }
  const groupsOf = (releases: Iterable<Release>) => [
    ...new Set([...releases].flatMap((release) => groupOf.get(release) ?? [])),
  ];
  const chosen = new Set(groupOf.keys());
  const lastFirst = deployment.releases.filter((release) => chosen.has(release)).reverse();
  const needs = new Needs(deployment);
  const groups = groupsOf(lastFirst);
  for (const group of groups) {
    const dependents = groupsOf(needs.dependents(group.releases, chosen));
    group.needs = dependents.filter((other) => other !== group);
  }
  let before: Group[] = [];
  for (const { key } of deployment.states.toReversed()) {
    const own = groupsOf(lastFirst.filter(({ state }) => state === key));
    for (const group of own) group.after.push(...before.filter((other) => other !== group));
    if (own.length > 0) before = own;
  }
  return groups;
}

/** helmfile refuses a cycle of needs, so only a group of several releases can close a ring. */
function ringIn(groups: Group[]): Group[] | undefined {
  for (const group of groups.filter(({ releases }) => releases.length > 1)) {
    const awaited = closure([group], earlier);
    if (awaited.has(group)) return [...awaited].filter((one) => closure([one], earlier).has(group));
  }
  return undefined;
}
