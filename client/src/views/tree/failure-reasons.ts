// Reads, for the tooltips of failed releases, the reason that Helm wrote into their records.
import { cached } from '../../../../common/src/collections';
import type { Deployment } from '../../../../common/src/protocol';
import { shortened } from '../../../../common/src/wording';
import { targetKey, type Target } from '../../cluster/model/types';
import { readHistory } from '../../preview/stored';
import { adviceFor } from '../../run/advice';
import type { Session } from '../../session/session';
import type { ReleaseRow, UndeclaredRow } from '../../ui/tree/nodes';
import { Limiter } from '../../util/concurrency';
import { messageOf } from '../../util/untyped';

interface Reason {
  /** Names the record that was read. */
  version: string;
  text: string;
  retryAt?: number;
}

const retryMilliseconds = 30_000;
const longestReason = 800;

export class FailureReasons {
  private readonly reasons = new Map<string, Reason>();
  private readonly limiter = new Limiter(2);
  /** Finding a deployment's secrets is slow, so the reads that wait together share that. */
  private readonly withSecrets = new Map<Deployment, Promise<Deployment>>();
  private waiting = 0;

  constructor(
    private readonly session: Session,
    private readonly redraw: () => void,
  ) {}

  /** Masked. The first question about a record starts the reading. */
  of({ deployment, target, status }: ReleaseRow | UndeclaredRow): string | undefined {
    if (!target || status.kind !== 'recorded' || status.record.status !== 'failed')
      return undefined;
    const { uid, resourceVersion, revision } = status.record;
    const version = `${uid} ${resourceVersion}`;
    const known = this.reasons.get(targetKey(target));
    if (known?.version === version && Date.now() < (known.retryAt ?? Infinity)) return known.text;
    const reason: Reason = { version, text: 'Helm’s reason is being read…' };
    this.reasons.set(targetKey(target), reason);
    this.waiting++;
    void this.limiter.run(async () => {
      try {
        reason.text = await this.read(deployment, target, revision);
      } catch (error) {
        reason.text = `Helm’s reason could not be read: ${messageOf(error)}`;
        reason.retryAt = Date.now() + retryMilliseconds;
      }
      if (--this.waiting === 0) this.withSecrets.clear();
      this.redraw();
    });
    return reason.text;
  }

  private async read(shown: Deployment, target: Target, revision: number): Promise<string> {
    const { session } = this;
    const deployment = await cached(this.withSecrets, shown, () =>
      session.deployments.withSecrets(shown),
    );
    const clusters = session.live.clusters();
    if (!clusters) throw new Error('You have disconnected.');
    const history = await readHistory({
      clusters,
      programs: session.programs(),
      deployment,
      target,
    });
    const said = history.find((summary) => summary.revision === revision)?.description;
    if (!said) return 'Helm recorded no reason.';
    const advice = adviceFor(said)?.sentence;
    return [`Helm says: ${shortened(said, longestReason)}`, advice].filter(Boolean).join('\n');
  }
}
