import type { Target } from '../../cluster/types';
import type { ObjectChange } from '../../preview/compare';
import { objectSides } from '../../preview/texts';
import type { ComparedFile } from './viewer';

/** Where a release's documents go. The editor shows the folders beside a document's name. */
export function releasePath({ context, namespace, name }: Target): string[] {
  return [context || 'cluster', namespace, name];
}

export function comparedObjects(target: Target, changes: ObjectChange[]): ComparedFile[] {
  return changes.map((change) => ({
    path: [...releasePath(target), `${change.ref.kind} ${change.ref.name}.yaml`],
    sides: (revealed) => objectSides(change, revealed),
  }));
}
