import type { Deployment, Release } from '../../../../server/src/protocol';
import { isMap } from '../../cluster/fields';
import { targetKey } from '../../cluster/keys';
import type { Target } from '../../cluster/types';
import type { TreeNode } from '../../views/tree/nodes';
import { chosenRows } from '../arguments';

/** A release in a cluster, declared or not. */
export interface Placed {
  target: Target;
  release?: Release;
}

/** The chosen rows of the releases tree that stand for a place in a cluster, by deployment. */
export function placedRows(args: unknown[], wanted: (row: Placed) => boolean) {
  const groups = new Map<Deployment, Placed[]>();
  const seen = new Set<string>();
  for (const node of chosenRows(args).filter(isTreeNode)) {
    for (const row of placesOf(node).filter(wanted)) {
      if (seen.has(targetKey(row.target))) continue;
      seen.add(targetKey(row.target));
      groups.set(node.deployment, [...(groups.get(node.deployment) ?? []), row]);
    }
  }
  return groups;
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
