// Reads and words field conflicts. Helm 4 applies objects on the server, which refuses to overwrite a
// field that another manager, such as `kubectl set image`, has changed since.
import { distinctBy, groupBy } from '../../../../common/src/collections';
import { listed } from '../../../../common/src/wording';

export interface FieldConflict {
  /** Such as `Deployment web`. Empty where Helm does not say. */
  object: string;
  /** Such as `.spec.replicas`. */
  field: string;
  /** Who owns it now, such as `kubectl-set`. */
  manager: string;
}

const quoted = String.raw`"(?:[^"\\\n]|\\.)*"`;
/** Only the brackets that pick an item of a list may hold a space. */
const path = String.raw`\.(?:\[(?:${quoted}|[^\]"\n])*\]|[^\s[:]|:(?=\S))+`;
const objectOrConflict = new RegExp(
  String.raw`applying object [^\s/]*/(?<name>\S+) \S+, Kind=(?<kind>\w+)|` +
    String.raw`conflicts? with (?<manager>${quoted})[^\n]{0,200}?:(?<fields>(?:\s+(?:- )?${path})+)`,
  'g',
);

/** The conflicts in an error of Helm's or in a record's description, with or without its line breaks. */
export function conflictsIn(text: string): FieldConflict[] {
  const conflicts: FieldConflict[] = [];
  let object = '';
  for (const { groups = {} } of text.matchAll(objectOrConflict)) {
    const { kind, name, manager = '', fields = '' } = groups;
    if (kind) object = `${kind} ${name}`;
    for (const [field] of fields.matchAll(new RegExp(path, 'g'))) {
      conflicts.push({ object, field, manager: manager.slice(1, -1) });
    }
  }
  // With `atomic`, the rollback fails too, and Helm reports both.
  return distinctBy(conflicts, (conflict) => JSON.stringify(conflict));
}

/** `.spec.replicas of Deployment web (managed by kubectl-edit)`. Past `most`, the rest is counted. */
export function describeConflicts(conflicts: FieldConflict[], most = 4): string {
  const groups = groupBy(
    conflicts,
    ({ object, manager }) => `${object && ` of ${object}`} (managed by ${manager})`,
  );
  const parts = [...groups].map(([owner, own]) => {
    const fields = own.map(({ field }) => field);
    return listed(fields, most) + owner;
  });
  return listed(parts, most);
}
