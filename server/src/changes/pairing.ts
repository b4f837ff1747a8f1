// Works out which release of the revision each of today's releases is.
import { groupBy } from '../../../common/src/collections';
import { releaseValues } from '../state';
import { identityOf, writtenText } from './leaves';
import { nameIn, type Subject } from './side';

export interface Pair {
  readonly before?: Subject | undefined;
  readonly after?: Subject | undefined;
}

type KeyOf = (subject: Subject) => unknown;

/** Where Helm puts the release. */
export function targetOf({ release: { kubeContext, namespace, name } }: Subject): string {
  return JSON.stringify([kubeContext.value, namespace.value, name.value]);
}

const fileOf: KeyOf = ({ side, state }) => nameIn(side, state.file);
const entryOf: KeyOf = ({ entry }) => entry;
const fateOf: KeyOf = ({ fate }) => fate;
const nameOf: KeyOf = ({ release }) => release.name.value;
const chartOf: KeyOf = ({ release }) => release.chart.value;
const valuesOf: KeyOf = ({ load, state, release }) =>
  identityOf(releaseValues(load, state, release).values);
/** Values that are made from the name differ after a rename, though they are written alike. */
const writtenValuesOf: KeyOf = (subject) =>
  subject.release.lists.get('values')?.map(writtenText) ?? valuesOf(subject);

/** Several entries may declare one target, each for a cluster of its own, so the nearest match comes first. */
const sameTarget = [
  [entryOf, fileOf, fateOf],
  [entryOf, fateOf],
  [entryOf],
  [fileOf],
  [fateOf],
  [],
].map((keys) => [targetOf, ...keys]);

const moved = [
  [entryOf, fileOf, nameOf],
  [entryOf, nameOf, chartOf],
  [entryOf, chartOf, valuesOf],
  [entryOf, fileOf, chartOf, writtenValuesOf],
];

/** In today's order, and then those that only the revision has. */
export function pairUp(before: readonly Subject[], after: readonly Subject[]): Pair[] {
  const partners = new Map<Subject, Subject>();
  const left = new Set(before);
  const match = (keys: readonly KeyOf[], isMove: boolean) => {
    const grouped = (subjects: readonly Subject[]) =>
      groupBy(
        subjects.filter(({ fate }) => !isMove || fate === 'install'),
        (subject) => JSON.stringify(keys.map((keyOf) => keyOf(subject))),
      );
    const open = after.filter((subject) => !partners.has(subject));
    if (open.length === 0 || left.size === 0) return;
    const candidates = grouped([...left]);
    for (const [key, group] of grouped(open)) {
      const earlier = candidates.get(key) ?? [];
      // Where several could be the moved one, none is said to be.
      if (isMove && (group.length > 1 || earlier.length > 1)) continue;
      group.forEach((subject, index) => {
        const partner = earlier[index];
        if (partner && left.delete(partner)) partners.set(subject, partner);
      });
    }
  };
  for (const keys of sameTarget) match(keys, false);
  for (const keys of moved) match(keys, true);
  return [
    ...after.map((subject) => ({ before: partners.get(subject), after: subject })),
    ...[...left].map((subject) => ({ before: subject })),
  ];
}
