// Groups the releases of an entry file by state file, namespace, context or label.
import { groupBy } from '../../../../common/src/collections';
import type { Grouping } from '../../session/stored-state';
import type { ReleaseRow } from '../../ui/tree/nodes';
import { contextIn, namespaceIn } from './siblings';

interface RowGroup {
  key: string;
  label: string;
  icon: string;
  rows: ReleaseRow[];
}

/** Undefined where the rows go directly under their entry file. */
export function groupRows(
  rows: ReleaseRow[],
  grouping: Grouping,
  nameOfState: (file: string) => string,
): RowGroup[] | undefined {
  const deployment = rows[0]?.deployment;
  if (!deployment) return undefined;
  switch (grouping.by) {
    case 'none':
      return undefined;
    case 'file': {
      const files = new Map(deployment.states.map(({ key, file }) => [key, file]));
      const fileOf = ({ release }: ReleaseRow) => files.get(release.state) ?? deployment.entry;
      if (rows.every((row) => fileOf(row) === deployment.entry)) return undefined;
      // Files keep the order in which helmfile syncs them.
      return collect(rows, 'file-code', fileOf, nameOfState);
    }
    case 'namespace':
      return sorted(
        collect(rows, 'symbol-namespace', namespaceIn, (key) => key || 'default namespace'),
      );
    case 'context':
      return sorted(
        collect(rows, 'server-environment', contextIn, (key) => key || 'current context'),
      );
    case 'label': {
      const keyOf = ({ release }: ReleaseRow) =>
        release.labels.find(([key]) => key === grouping.key)?.join('=') ?? '';
      return sorted(collect(rows, 'tag', keyOf, (key) => key || `no ${grouping.key} label`));
    }
  }
}

function collect(
  rows: ReleaseRow[],
  icon: string,
  keyOf: (row: ReleaseRow) => string,
  labelOf: (key: string) => string,
): RowGroup[] {
  return [...groupBy(rows, keyOf)].map(([key, rows]) => ({ key, label: labelOf(key), icon, rows }));
}

/** Sorts groups by name, and puts last the group of releases that have no such value. */
function sorted(groups: RowGroup[]): RowGroup[] {
  return groups.sort(
    (a, b) =>
      Number(!a.key) - Number(!b.key) || a.key.localeCompare(b.key, 'en', { numeric: true }),
  );
}
