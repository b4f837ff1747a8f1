import type { Clusters } from '../../cluster/types';
import { mapInParallel } from '../parallel';
import { changesOf, nameOf, type Plan, type Subject } from '../plan';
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

/** A sentence for each uninstall that deletes a CRD, a Namespace or a claim. */
export async function hazardsOf(clusters: Clusters, plan: Plan): Promise<string[]> {
  const removed = changesOf(plan).filter((one) => one.goal === 'gone' && isInstalled(one.subject));
  const sentences = await mapInParallel(removed, ({ subject }) =>
    hazardsIn(clusters, subject).catch(() => [
      `What ${nameOf(subject)} holds could not be read. It may include a CRD, a Namespace or a claim.`,
    ]),
  );
  return sentences.flat();
}

async function hazardsIn({ records, objects }: Clusters, subject: Subject): Promise<string[]> {
  const record = await records.read(subject.target);
  if (record?.problem) throw new Error(record.problem);
  const declared = await objects.ofManifest(subject.target, record?.payload?.manifest ?? '');
  const deleted = declared.filter((one) => !isKept(one.declared)).map(({ ref }) => ref);
  return [...consequences].flatMap(([kind, consequence]) => {
    const names = deleted.filter((ref) => ref.kind === kind).map(({ name }) => name);
    if (names.length === 0) return [];
    return `${nameOf(subject)} deletes the ${kind} ${listed(names, 4)}, ${consequence}.`;
  });
}
