// The rows that list what a destroyed release left behind, in the releases tree and the Runs view.
import { ThemeColor, ThemeIcon, TreeItemCollapsibleState } from 'vscode';
import { objectKey } from '../../cluster/model/objects';
import type { LeftoverOwner, OwnedLeftover } from '../../recovery/leftover-guards';
import type { Leftovers } from '../../recovery/leftovers';
import { labelOf, reasonOf, type Leftover } from '../../run/removal/leftover';
import type { Session } from '../../session/session';
import { plainLabel } from '../../ui/plain-text';
import type { DetailNode, ReleaseRow, UndeclaredRow } from '../../ui/tree/nodes';
import { isMap } from '../../util/untyped';

export type LeftoverNode = DetailNode & OwnedLeftover;

/** While a list is in view, it is checked this often, in milliseconds. */
const recheckEvery = 5000;

export function registerLeftoverRows(session: Session, leftovers: Leftovers): void {
  session.tree.addDetails({
    order: 10,
    applies: (row) => leftoversAt(row, leftovers).length > 0,
    open({ target, release, deployment }, redraw) {
      const recheck = () => {
        if (target && session.connection.connected) void leftovers.refresh(target);
      };
      const subscription = leftovers.onDidChange(redraw);
      const timer = setInterval(recheck, recheckEvery);
      recheck();
      return {
        children: () =>
          target ? listNodes({ target, release, deployment }, leftovers.of(target)) : [],
        dispose() {
          clearInterval(timer);
          subscription.dispose();
        },
      };
    },
  });
}

/**
 * The leftovers to show on a row. There are none once the release is installed again, since it has
 * taken its objects back.
 */
export function leftoversAt({ target, status }: ReleaseRow | UndeclaredRow, leftovers: Leftovers) {
  const installed = status.kind === 'recorded' && status.record.status !== 'uninstalled';
  return target && !installed ? leftovers.of(target) : [];
}

export function isLeftoverNode(value: unknown): value is LeftoverNode {
  return isMap(value) && 'leftover' in value && 'owner' in value;
}

export function leftoverNodes(owner: LeftoverOwner, leftovers: Leftover[]): LeftoverNode[] {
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

function listNodes(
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
