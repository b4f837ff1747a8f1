// The rows that list what a destroyed release left behind, in the releases tree and the Runs view.
import { ThemeColor, ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import { objectKey } from '../../cluster/model/objects';
import type { LeftoverOwner, OwnedLeftover } from '../../recovery/leftover-guards';
import { labelOf, reasonOf, type Leftover } from '../../run/removal/leftover';
import type { Session } from '../../session/session';
import { plainLabel } from '../../ui/plain-text';
import type { DetailNode } from '../../ui/tree/nodes';
import { isMap } from '../../util/untyped';
import { shownLeftovers } from './shown-leftovers';

export type LeftoverNode = DetailNode & OwnedLeftover;

export function registerLeftoverRows(session: Session): void {
  session.tree.addDetails({
    order: 10,
    applies: ({ target }) => shownLeftovers(session, target).length > 0,
    open({ target, release, deployment }, redraw) {
      const subscription = session.leftovers.onDidChange(redraw);
      return {
        children: () =>
          target ? listNodes({ target, release, deployment }, shownLeftovers(session, target)) : [],
        dispose: () => subscription.dispose(),
      };
    },
  });
}

export function isLeftoverNode(value: unknown): value is LeftoverNode {
  return isMap(value) && 'leftover' in value && 'owner' in value;
}

function leftoverNodes(owner: LeftoverOwner, leftovers: Leftover[]): LeftoverNode[] {
  return leftovers.map((leftover) => {
    const { ref, cause } = leftover;
    const [label, reason] = [labelOf(leftover), reasonOf(leftover)];
    const action =
      cause === 'finalizer' ? 'finalized' : cause === 'unchecked' ? 'unread' : 'deletable';
    const item = {
      id: objectKey(ref),
      label: plainLabel(label),
      description: plainLabel(reason),
      tooltip: `${label}${ref.namespace ? ` in ${ref.namespace}` : ''}\n${reason}`,
      iconPath: new ThemeIcon(
        cause === 'finalizer' ? 'lock' : cause === 'unchecked' ? 'question' : 'package',
      ),
      contextValue: `leftover ${action}`,
      accessibilityInformation: { label: `${label}, ${reason}` },
    };
    return { kind: 'detail', item, owner, leftover };
  });
}

/** The row that heads a list and has its actions, or none for an empty list. */
export function listNodes(
  owner: LeftoverOwner,
  leftovers: Leftover[],
): (DetailNode & { owner: LeftoverOwner })[] {
  if (leftovers.length === 0) return [];
  const item = {
    id: 'leftovers',
    label: 'Left behind',
    description: String(leftovers.length),
    iconPath: new ThemeIcon('warning', new ThemeColor('list.warningForeground')),
    contextValue: 'leftoverList',
    collapsibleState: TreeItemCollapsibleState.Expanded,
  };
  return [{ kind: 'detail', item, owner, children: () => leftoverNodes(owner, leftovers) }];
}
