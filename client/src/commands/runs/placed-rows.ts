// Turns rows of the releases tree into the releases in a cluster that they stand for.
import { distinctBy, groupBy } from '../../../../common/src/collections';
import type { Release } from '../../../../common/src/protocol';
import { targetKey, type Target } from '../../cluster/model/types';
import type { TreeNode } from '../../ui/tree/nodes';
import { isMap } from '../../util/untyped';
import { chosenRows } from '../choosing/arguments';

/** A release in a cluster, declared or not. */
export interface Placed {
  target: Target;
  release?: Release;
}

/** The chosen rows of the releases tree that stand for a place in a cluster, by deployment. */
export function placedRows(args: unknown[], wanted: (row: Placed) => boolean) {
  const rows = chosenRows(args)
    .filter(isTreeNode)
    .flatMap((node) => placesOf(node).map((row) => ({ ...row, deployment: node.deployment })))
    .filter(wanted);
  return groupBy(
    distinctBy(rows, ({ target }) => targetKey(target)),
    ({ deployment }) => deployment,
  );
}

function placesOf(node: TreeNode): Placed[] {
  switch (node.kind) {
    case 'undeclaredGroup':
      return node.targets.map((target) => ({ target }));
    case 'undeclared':
    case 'release':
      return node.target ? [{ target: node.target, release: node.release }] : [];
    case 'entry':
    case 'group':
      return [];
  }
}

function isTreeNode(value: unknown): value is TreeNode {
  return isMap(value) && 'deployment' in value;
}
