// The revisions under a release. They are read only when the group is expanded.
import type { Deployment } from '../../../../common/src/protocol';
import { duration } from '../../../../common/src/wording';
import type { Clusters } from '../../cluster/clusters';
import type { RecordSummary, ReleaseRecord } from '../../cluster/model/releases';
import { targetKey, type Target } from '../../cluster/model/types';
import { maskText } from '../../preview/masking';
import type { Session } from '../../session/session';
import type { DetailNode, OpenDetails } from '../../ui/tree/nodes';
import { statusAppearance } from '../release-status';
import { detailItem, onClick, type RevisionNode } from './nodes';

/** A revision's row, without the payload that it came from. */
export interface RevisionSummary extends RecordSummary {
  deployedAt: number;
  chart: string;
  app: string;
  description: string;
}

const ageMilliseconds = 60_000;

export function addHistoryRows(session: Session): void {
  session.tree.addDetails({
    order: 30,
    applies: ({ status }) => status.kind === 'recorded',
    open({ deployment, target }, redraw) {
      if (!target) throw new Error('A release with a record has a target.');
      return openHistory(session.clusters(), deployment, target, redraw);
    },
  });
}

/** Reads every revision of a release, newest first. */
export async function readHistory(clusters: Clusters, target: Target): Promise<RevisionSummary[]> {
  return (await clusters.records.history(target)).map(summaryOf).reverse();
}

export function describeRevision(summary: RevisionSummary): string[] {
  const { status, chart, app, deployedAt, description } = summary;
  const age = Date.now() - deployedAt;
  const ago = age < ageMilliseconds ? 'just now' : `${duration(age).split(' ')[0]} ago`;
  return [status, ago, chart, app && `app ${app}`, description];
}

function openHistory(
  clusters: Clusters,
  deployment: Deployment,
  target: Target,
  redraw: () => void,
): OpenDetails {
  let history: Promise<RevisionSummary[]> | undefined;
  const subscription = clusters.statuses.onDidChange(({ targets, namespaces }) => {
    if (!history || !(targets.has(targetKey(target)) || namespaces.size > 0)) return;
    history = undefined;
    redraw();
  });
  const ageing = setInterval(() => history && redraw(), ageMilliseconds);
  const children = async () => {
    history ??= readHistory(clusters, target);
    const revisions = await history.catch((error: unknown) => {
      history = undefined;
      throw error;
    });
    return revisions.map((summary, index) =>
      revisionNode(deployment, target, summary, index === 0),
    );
  };
  const item = detailItem({
    id: 'history',
    label: 'History',
    icon: 'history',
    expansion: 'Collapsed',
  });
  return {
    children: (): DetailNode[] => [{ kind: 'detail', item, children }],
    dispose() {
      subscription.dispose();
      clearInterval(ageing);
    },
  };
}

function summaryOf({ payload, problem, ...record }: ReleaseRecord): RevisionSummary {
  return {
    ...record,
    deployedAt: payload?.info.lastDeployed ?? record.modifiedAt,
    chart: payload ? `${payload.chart.name} ${payload.chart.version}` : '',
    app: payload?.chart.appVersion ?? '',
    description: maskText(payload?.info.description ?? problem ?? ''),
  };
}

function revisionNode(
  deployment: Deployment,
  target: Target,
  summary: RevisionSummary,
  newest: boolean,
): RevisionNode {
  const { revision, status } = summary;
  const { icon, tone } = statusAppearance({ kind: 'recorded', record: summary });
  const restorable = !newest && (status === 'superseded' || status === 'deployed');
  const item = detailItem({
    id: String(revision),
    label: `Revision ${revision}`,
    description: describeRevision(summary),
    detail: new Date(summary.deployedAt).toLocaleString(),
    icon,
    tone: newest ? tone : 'quiet',
    contextValue: restorable ? 'revision restorable' : 'revision',
  });
  return onClick({ kind: 'detail', item, deployment, target, revision }, 'openValues');
}
