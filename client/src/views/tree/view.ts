// Keeps the releases tree, its badge and its watches in step with the files and the clusters.
import { groupBy } from '../../../../common/src/collections';
import { counted } from '../../../../common/src/wording';
import type { Clusters } from '../../cluster/clusters';
import { targetKey } from '../../cluster/model/types';
import type { LoadedEntry } from '../../session/deployments';
import { StatusSubscription } from '../../session/live-rows';
import type { Session } from '../../session/session';
import type { TreeChoices } from '../../session/stored-state';
import { setContextKey } from '../../ui/context-keys';
import { plainMessage } from '../../ui/plain-text';
import type { ReleaseRow, UndeclaredRow } from '../../ui/tree/nodes';
import type { Row } from '../../ui/tree/rows';
import { Batch, treeRedrawInterval } from '../../util/batch';
import { messageOf } from '../../util/untyped';
import { isUnhealthy, needsRecovery } from '../release-status';
import { shownLeftovers } from '../runs/shown-leftovers';
import { shortLabels, type Labels } from '../short-names';
import { buildRows } from './build-rows';
import { FailureReasons } from './failure-reasons';
import type { TreeFilters } from './filters';
import { NewerVersions } from './newer-versions';
import { clusterNotice, connectNotice, contextNotices, serverNotice } from './notices';
import { nameIn } from './siblings';
import { UndeclaredFinder } from './undeclared';

/** In a burst of events that change no row, drawings are this many milliseconds apart. */
const drawingInterval = 20;

export function registerReleasesView(session: Session, filters: TreeFilters): void {
  session.own(session.live.onDidChange(new ReleasesView(session, filters).batch.request));
}

class ReleasesView {
  /** This is the only wait between a cluster's event and the editor. */
  readonly batch = new Batch(0, () => void this.draw(), drawingInterval);
  private readonly statusSubscription: StatusSubscription;
  private readonly undeclared: UndeclaredFinder;
  private readonly newer: NewerVersions;
  private readonly failures: FailureReasons;
  private labels = { names: '', labelOf: shortLabels([]) };
  private drawings = 0;

  constructor(
    private readonly session: Session,
    private readonly filters: TreeFilters,
  ) {
    this.statusSubscription = new StatusSubscription(session.live);
    this.undeclared = new UndeclaredFinder(session, this.batch.request);
    this.newer = new NewerVersions(session, this.batch.request);
    this.failures = new FailureReasons(session, this.batch.request);
    session.own(
      this.batch,
      this.statusSubscription,
      session.connection.onDidChangeClusters((change) => {
        if (change === 'kubeconfig') this.undeclared.forgetNamespaces();
      }),
    );
  }

  private async draw(): Promise<void> {
    const drawing = ++this.drawings;
    const { entries } = this.session.deployments;
    try {
      const matches = await Promise.all(entries.map(({ shown }) => this.filters.matching(shown)));
      if (drawing === this.drawings) this.drawEntries(entries, matches);
    } catch (error) {
      this.session.log.error(`Could not draw the releases: ${messageOf(error)}`);
      this.show([serverNotice(messageOf(error))]);
    }
  }

  private show(rows: Row[]): void {
    if (this.session.tree.show(rows)) this.batch.holdFor(treeRedrawInterval);
  }

  private drawEntries(entries: readonly LoadedEntry[], matches: (Set<string> | undefined)[]): void {
    const { live, tree } = this.session;
    const { selectors, onlyAttention, grouping } = this.filters.choices;
    const bySelector = selectors.length > 0;
    const clusters = live.clusters();

    const sources = entries.map((entry, index) => {
      const rows = entry.shown.releases
        .filter(({ key }) => matches[index]?.has(key) ?? true)
        .map((release) => live.rowOf(entry.shown, release));
      // No selector matches a release that is not declared.
      const namespaces = bySelector ? [] : this.undeclared.namespacesOf(entry.shown, rows);
      return { entry, rows, namespaces, name: this.session.nameOf(entry.summary.file) };
    });
    const rows = sources.flatMap((source) => source.rows);
    // The badge counts these releases too, so they stay watched while the view is hidden.
    this.statusSubscription.set([
      ...rows.map(({ target }) => target),
      ...sources.flatMap(({ namespaces }) => namespaces),
    ]);

    const found =
      clusters && tree.view.visible ? this.undeclared.find(sources, clusters) : undefined;
    const undeclared = found?.rows.flat() ?? [];
    const removed = clusters && !bySelector ? this.removed(clusters, [...rows, ...undeclared]) : [];
    const entryRows = buildRows({
      entries: sources.map((source, index) => ({
        ...source,
        undeclared: found?.rows[index] ?? [],
        incompleteLoads: found?.incompleteLoads ?? [],
      })),
      removed,
      labelOf: this.labelsOf([...rows, ...undeclared, ...removed].map(nameIn)),
      grouping,
      bySelector,
      onlyAttention,
      notesOf: (row) => live.notesOf(row),
      lacksHealth: (row) => live.lacksHealth(row),
      chartOf: (target) => clusters?.statuses.chart(target),
      newerOf: (row) => this.newer.of(row),
      failureOf: (row) => this.failures.of(row),
      isOnDisplay: (id) => tree.isOnDisplay(id),
      hasDetails: (node) => tree.hasDetails(node),
    });
    this.show([...this.notices(rows, clusters), ...entryRows]);
    this.decorate(rows, this.filters.choices);
  }

  /** Statuses change far more often than names do. */
  private labelsOf(all: string[]): Labels {
    const names = all.join('\n');
    if (names !== this.labels.names) this.labels = { names, labelOf: shortLabels(all) };
    return this.labels.labelOf;
  }

  /** The releases whose leftovers none of these rows would list. */
  private removed(clusters: Clusters, rows: (ReleaseRow | UndeclaredRow)[]): UndeclaredRow[] {
    const { leftovers, deployments } = this.session;
    const targets = leftovers.targets();
    if (targets.length === 0) return [];
    const listed = new Set(rows.map(({ target }) => target && targetKey(target)));
    const shown = deployments.entries.map((entry) => entry.shown);
    return targets.flatMap((target) => {
      if (listed.has(targetKey(target)) || shownLeftovers(this.session, target).length === 0)
        return [];
      const deployment =
        shown.find(({ entry }) => entry === leftovers.originOf(target)?.entry) ?? shown[0];
      return deployment ? { deployment, target, status: clusters.statuses.get(target) } : [];
    });
  }

  private notices(rows: ReleaseRow[], clusters: Clusters | undefined): Row[] {
    const { deployments, connection } = this.session;
    if (deployments.problem !== undefined) return [serverNotice(deployments.problem)];
    if (rows.length === 0) return [];
    if (!clusters) return connection.possible ? [connectNotice()] : [];

    const contexts = new Set(rows.flatMap(({ target }) => target?.context ?? []));
    const unplaced = rows.flatMap(({ release, target, status }) =>
      !target && release.unknown.length === 0 && 'reason' in status ? status.reason : [],
    );
    return [
      ...[...new Set(unplaced)].map((why) => clusterNotice(`place\n${why}`, 'No cluster', why)),
      ...[...contexts].flatMap((name) => contextNotices(name, clusters.statuses.connection(name))),
    ];
  }

  private decorate(rows: ReleaseRow[], { selectors, onlyAttention }: TreeChoices): void {
    const { live, tree } = this.session;
    const troubles = new Map<string, 'stuck' | 'unhealthy'>();
    for (const row of rows) {
      if (!row.target) continue;
      const notes = live.notesOf(row);
      if (needsRecovery(row.status, notes)) troubles.set(targetKey(row.target), 'stuck');
      else if (isUnhealthy(notes)) troubles.set(targetKey(row.target), 'unhealthy');
    }
    const tooltip = [...groupBy(troubles.values(), String)]
      .map(([trouble, { length }]) => counted(length, `${trouble} release`))
      .join(', ');
    tree.view.badge = troubles.size > 0 ? { value: troubles.size, tooltip } : undefined;

    const shown = [selectors.join(' or '), onlyAttention && 'what needs attention'].filter(Boolean);
    const filtered = shown.length > 0 && this.session.deployments.entries.length > 0;
    const message = filtered ? plainMessage(`Showing only ${shown.join(', and ')}`) : undefined;
    if (tree.view.message !== message) tree.view.message = message;
    setContextKey('filtered', filtered);
    setContextKey('onlyAttention', onlyAttention);
  }
}
