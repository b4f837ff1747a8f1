// What a release's row must say to be told from the rows beside it.
import { groupBy } from '../../../../common/src/collections';
import type { ReleaseRow, UndeclaredRow } from '../../ui/tree/nodes';
import { shortLabels, type Labels } from '../short-names';

type AnyRow = ReleaseRow | UndeclaredRow;

export interface Distinction {
  label: string;
  /** The namespace, the context or both, where another row has the same name. */
  place: string[];
  /** Set where the group or `place` says the namespace already. */
  omitsNamespace: boolean;
}

export const nameIn = (row: AnyRow) => (row.release ? row.release.name : row.target.name);
export const namespaceIn = ({ target, release }: AnyRow) =>
  target?.namespace ?? release?.namespace ?? '';
export const contextIn = ({ target, release }: AnyRow) =>
  target?.context ?? release?.kubeContext ?? '';

/** `heading` is the label of the group that these rows are in. */
export function distinctionsAmong(
  rows: AnyRow[],
  labelOf: Labels,
  heading = '',
): (row: AnyRow) => Distinction {
  const byName = groupBy(rows, nameIn);
  const places = new Map(
    [...byName].map(([name, twins]) => {
      const differing = [namespaceIn, contextIn].filter(
        (read) => twins.length > 1 && new Set(twins.map(read)).size > 1,
      );
      return [name, differing.map((read) => ({ read, short: shortLabels(twins.map(read)) }))];
    }),
  );
  return (row) => {
    const differing = places.get(nameIn(row)) ?? [];
    return {
      label: labelOf(nameIn(row)),
      place: differing.map(({ read, short }) => short(read(row))),
      omitsNamespace:
        differing.some(({ read }) => read === namespaceIn) ||
        [namespaceIn(row), `namespace=${namespaceIn(row)}`].includes(heading),
    };
  };
}
