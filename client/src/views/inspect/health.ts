// Gives the row of every deployed release its health, whether or not it is expanded.
import type { Target } from '../../cluster/model/types';
import { ReleaseHealth, type ReleaseVerdict } from '../../cluster/objects/release-health';
import { hideByShape } from '../../programs/mask';
import type { Session } from '../../session/session';
import type { RowNote } from '../../ui/tree/nodes';
import { Batch } from '../../util/batch';

/** `expanded` gives the verdict on a release whose objects are on display, which knows more. */
export function addHealthNotes(
  session: Session,
  expanded: (target: Target) => ReleaseVerdict | undefined,
): void {
  const { live, deployments } = session;
  let health: ReleaseHealth | undefined;
  const dispose = () => {
    health?.dispose();
    health = undefined;
  };
  const follow = () => {
    const clusters = live.clusters();
    if (!clusters) return dispose();
    health ??= new ReleaseHealth(clusters, () => live.refresh());
    // Only the namespaces that a view watches have a status, so a filter narrows these too.
    const rows = deployments.entries.flatMap(({ shown }) =>
      shown.releases.map((release) => live.rowOf(shown, release)),
    );
    health.follow(
      rows.flatMap(({ target, status }) =>
        target && status.kind === 'recorded' && status.record.status === 'deployed'
          ? { target, record: status.record }
          : [],
      ),
    );
  };
  const batch = new Batch(20, follow, 200);
  session.own(live.onDidChange(batch.request), batch, { dispose });

  live.addNotes(({ target, status, release }) => {
    if (!target || status.kind !== 'recorded') return undefined;
    const own = expanded(target);
    if (own && !own.loading) return noteOf(own);
    if (!release || status.record.status !== 'deployed') return undefined;
    return noteOf(health?.of(target) ?? { health: undefined, loading: true, missing: false });
  });
}

function noteOf({ health, loading, missing }: ReleaseVerdict): RowNote | undefined {
  // It has no words, and only keeps the tree from saying that nothing needs attention.
  if (!health) return loading ? { kind: 'health', text: '', unknown: true } : undefined;
  return {
    kind: 'health',
    text: health.summary,
    detail: health.detail && hideByShape(health.detail),
    attention: health.state === 'unhealthy' || health.state === 'missing',
    unknown: health.state === 'unknown',
    missing,
  };
}
