// The revisions under a release. They are read only when the group is expanded.
import type { Deployment } from '../../../../common/src/protocol';
import { duration } from '../../../../common/src/wording';
import { targetKey, type Target } from '../../cluster/model/types';
import { readHistory, type RevisionSummary, type StoredRelease } from '../../preview/stored';
import type { Session } from '../../session/session';
import type { DetailNode, OpenDetails } from '../../ui/tree/nodes';
import { iconTells, statusAppearance } from '../release-status';
import { detailItem, onClick, type RevisionNode } from './nodes';

const ageMilliseconds = 60_000;

export function addHistoryRows(session: Session): void {
  session.tree.addDetails({
    order: 30,
    applies: ({ status }) => status.kind === 'recorded',
    open({ deployment, target }, redraw) {
      if (!target) throw new Error('A release with a record has a target.');
      return openHistory(session, deployment, target, redraw);
    },
  });
}

/** Gathers what is needed to show a release's records without their secrets. */
export async function storedRelease(
  session: Session,
  { deployment, target }: Pick<StoredRelease, 'deployment' | 'target'>,
): Promise<StoredRelease> {
  return {
    clusters: session.clusters(),
    programs: session.programs(),
    deployment: await session.deployments.withSecrets(deployment),
    target,
  };
}

export function describeRevision(summary: RevisionSummary): string[] {
  const { status, chart, app, deployedAt, description } = summary;
  const age = Date.now() - deployedAt;
  const ago = age < ageMilliseconds ? 'just now' : `${duration(age).split(' ')[0]} ago`;
  return [status, ago, chart, app && `app ${app}`, description];
}

function openHistory(
  session: Session,
  deployment: Deployment,
  target: Target,
  redraw: () => void,
): OpenDetails {
  let history: Promise<RevisionSummary[]> | undefined;
  const subscription = session.clusters().statuses.onDidChange(({ targets, namespaces }) => {
    if (!history || !(targets.has(targetKey(target)) || namespaces.size > 0)) return;
    history = undefined;
    redraw();
  });
  const ageing = setInterval(() => history && redraw(), ageMilliseconds);
  const children = async () => {
    history ??= storedRelease(session, { deployment, target }).then(readHistory);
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

function revisionNode(
  deployment: Deployment,
  target: Target,
  summary: RevisionSummary,
  newest: boolean,
): RevisionNode {
  const { revision, restorable, version } = summary;
  const status = { kind: 'recorded', record: summary } as const;
  const { icon, tone } = statusAppearance(status);
  const description = describeRevision(summary);
  const [word = '', ago = '', , ...rest] = description;
  // Nearly every earlier revision is superseded.
  const isPlain = iconTells(status) || word === 'superseded';
  const item = detailItem({
    id: String(revision),
    label: `Revision ${revision}`,
    description,
    brief: { description: [isPlain ? '' : word, version, ago, ...rest] },
    detail: new Date(summary.deployedAt).toLocaleString(),
    icon,
    tone: newest ? tone : 'quiet',
    contextValue: restorable ? 'revision restorable' : 'revision',
  });
  return onClick({ kind: 'detail', item, deployment, target, revision }, 'openValues');
}
