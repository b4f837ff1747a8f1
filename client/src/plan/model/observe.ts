// Reads the newest Helm record of each release, to plan on and to judge results by.
import { groupBy } from '../../../../common/src/collections';
import type { Clusters } from '../../cluster/clusters';
import { hasCode } from '../../cluster/model/errors';
import { namespaceKey, targetKey, type Target } from '../../cluster/model/types';
import { mapInParallel } from '../../util/concurrency';
import { messageOf } from '../../util/untyped';
import type { Observation, Subject } from './plan';

export type Observed = (target: Target) => Observation;

/** Reads the newest records of these releases now, with one request a namespace. */
export async function observe({ records }: Clusters, targets: Target[]): Promise<Observed> {
  const byNamespace = groupBy(targets, namespaceKey);
  const seen = new Map<string, Observation>();
  const deadServers = new Map<string, string>();
  await mapInParallel([...byNamespace.values()], async (neighbours) => {
    const [first, second] = neighbours;
    if (!first) return;
    let problem = deadServers.get(first.server);
    try {
      if (problem === undefined) {
        const newest = second
          ? await records.newest(first)
          : new Map([[first.name, (await records.revisions(first)).at(-1)]]);
        for (const one of neighbours) seen.set(targetKey(one), { record: newest.get(one.name) });
        return;
      }
    } catch (error) {
      problem = messageOf(error);
      // One wait for a server that does not answer is enough.
      if (hasCode(error, 'unreachable')) deadServers.set(first.server, problem);
    }
    for (const one of neighbours)
      seen.set(targetKey(one), { problem, unreachable: deadServers.has(first.server) });
  });
  return (target) => seen.get(targetKey(target)) ?? { problem: 'It was not read.' };
}

/** Whether both show the same revision in the same status. */
export function isSameRecord({ record: a }: Observation, { record: b }: Observation): boolean {
  return a?.uid === b?.uid && a?.status === b?.status;
}

/** `deployed at revision 3`. */
export function describeRecord({ record, problem }: Observation): string {
  if (problem) return 'status unknown';
  return record ? `${record.status} at revision ${record.revision}` : 'not installed';
}

export function isInstalled({ seen }: Subject): boolean {
  return seen.record !== undefined && seen.record.status !== 'uninstalled';
}
