// Decides which leftovers the views show, and has those follow the cluster while they can be seen.
import { window, type TreeView } from 'vscode';
import { targetKey, type Target } from '../../cluster/model/types';
import { LeftoverWatch } from '../../recovery/leftover-watch';
import type { Leftover } from '../../run/removal/leftover';
import { StatusSubscription } from '../../session/live-rows';
import type { Session } from '../../session/session';
import { Batch } from '../../util/batch';

/** There are none once the release is installed again, since it has taken its objects back. */
export function shownLeftovers(
  { leftovers, live }: Session,
  target: Target | undefined,
): Leftover[] {
  const list = target ? leftovers.of(target) : [];
  if (!target || list.length === 0) return [];
  const status = live.clusters()?.statuses.get(target);
  return status?.kind === 'recorded' && leftovers.isTakenBack(target, status.record) ? [] : list;
}

export function followShownLeftovers(session: Session, runsView: TreeView<unknown>): void {
  const { leftovers, live } = session;
  const watch = new LeftoverWatch(() => session.clusters(), leftovers);
  const statuses = new StatusSubscription(live);
  const batch = new Batch(20, () => {
    const targets = session.connection.connected ? onDisplay(session, runsView.visible) : [];
    statuses.set(targets);
    watch.follow(targets.filter((target) => shownLeftovers(session, target).length > 0));
  });
  session.own(
    batch,
    watch,
    statuses,
    // This also tells of a changed list, run or connection, and of the tree being shown or hidden.
    live.onDidChange(batch.request),
    runsView.onDidChangeVisibility(batch.request),
    window.onDidChangeVisibleTextEditors(batch.request),
  );
}

/** The releases whose leftovers a view lists or counts now. */
function onDisplay(session: Session, runsVisible: boolean): Target[] {
  const targets = session.leftovers.targets();
  if (targets.length === 0 || session.tree.view.visible) return targets;
  const inRuns = runsVisible ? session.runs.runs.flatMap(({ plan }) => plan.subjects) : [];
  const files = new Set(window.visibleTextEditors.map(({ document }) => document.uri.fsPath));
  const inLenses = session.deployments.entries.flatMap(({ shown }) =>
    shown.releases
      .filter(({ declaration }) => declaration && files.has(declaration.file))
      .map((release) => session.live.rowOf(shown, release)),
  );
  const keys = new Set([...inRuns, ...inLenses].map(({ target }) => target && targetKey(target)));
  return targets.filter((target) => keys.has(targetKey(target)));
}
