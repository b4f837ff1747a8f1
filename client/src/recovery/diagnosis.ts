// Tells from a release's history why it is stuck or failed, and which remedies fit.
import type { Release } from '../../../common/src/protocol';
import { duration, onOneLine } from '../../../common/src/wording';
import type { Clusters } from '../cluster/clusters';
import { isStuck, type HelmStatus, type ReleaseRecord } from '../cluster/model/releases';
import type { Target } from '../cluster/model/types';
import type { ReleaseOrder } from '../plan/model/plan';
import type { KnownSecrets } from '../programs/known-secrets';
import { hideByShape, type Mask } from '../programs/mask';
import { runningHook } from '../run/execution/waiting';
import { remediesFor, type Remedy } from './remedies';

export interface ReleaseDiagnosis {
  target: Target;
  record: ReleaseRecord;
  /** What happened, in a sentence or three. It quotes Helm, masked. */
  story: string;
  /** Set while someone may still be at work on it. */
  warning?: string;
  remedies: Remedy[];
}

/** Helm's own timeout, in seconds. */
const defaultTimeout = 300;

/** Reads a release's history now. Undefined where it is deployed or absent, and needs nothing. */
export async function diagnose(
  clusters: Clusters,
  target: Target,
  release: Release | undefined,
  runTimeout = 0,
  secrets?: KnownSecrets,
): Promise<ReleaseDiagnosis | undefined> {
  const history = await clusters.records.history(target);
  const record = history.at(-1);
  if (!record || record.status === 'deployed') return undefined;
  const hook =
    record.payload && isStuck(record.status)
      ? await runningHook(clusters, target, record.payload).catch(() => undefined)
      : undefined;
  const timeout = Math.max(runTimeout, release?.timeout || defaultTimeout);
  const goodRevision = goodRevisionOf(history);
  const mayBeServing = history.some(
    ({ status, problem }) => problem && (status === 'deployed' || status === 'superseded'),
  );
  const syncable = !!release?.enabled && release.installed;
  for (const { payload } of history) if (payload) secrets?.learnFromRecord(payload, release);
  const mask = secrets?.mask ?? hideByShape;
  const description = mask(record.payload?.info.description ?? '');
  return {
    target,
    record,
    ...tell(record, { goodRevision, mayBeServing, hook, timeout, now: Date.now(), mask }),
    remedies: remediesFor({
      status: record.status,
      goodRevision,
      mayBeServing,
      syncable,
      description,
    }),
  };
}

/** The order holds for the record that was diagnosed, so carrying it out twice does nothing. */
export function orderFor({ target, record }: ReleaseDiagnosis, { moves }: Remedy): ReleaseOrder {
  const { revision, status, modifiedAt, uid, resourceVersion } = record;
  return { target, moves, from: { revision, status, modifiedAt, uid, resourceVersion } };
}

export function goodRevisionOf(history: ReleaseRecord[]): number | undefined {
  return history.findLast((_, index) => ranWell(history, index))?.revision;
}

/**
 * An uninstall writes `uninstalling` over the status of the newest revision, and an upgrade writes
 * `superseded` over a failed one too. Their descriptions still tell whether they had run well.
 */
export function ranWell(history: ReleaseRecord[], index: number): boolean {
  const { status, payload } = history[index] ?? {};
  if (!payload) return false;
  if (status === 'deployed') return true;
  if (status === 'superseded') return !/failed|underway|^Preparing/i.test(payload.info.description);
  if (status !== 'uninstalling' || index < history.length - 1) return false;
  // Had it not been deployed, the revision that was would still say so.
  const failedHook = payload.hooks.some(
    ({ events, lastRun }) => lastRun.phase === 'Failed' && !events.join().includes('delete'),
  );
  return !failedHook && !history.some((other) => other.status === 'deployed');
}

interface Circumstances {
  goodRevision: number | undefined;
  mayBeServing?: boolean;
  hook: string | undefined;
  /** In seconds. */
  timeout: number;
  now: number;
  mask?: Mask;
}

export function tell(
  record: ReleaseRecord,
  { goodRevision, mayBeServing, hook, timeout, now, mask = hideByShape }: Circumstances,
): Pick<ReleaseDiagnosis, 'story' | 'warning'> {
  const { status, revision, payload, problem } = record;
  const silence = now - lastSignOfLife(record);
  const age = `${duration(silence)} ago`;
  const noneGood = mayBeServing
    ? 'An earlier revision may be running, but its record cannot be read.'
    : 'It has never been deployed.';
  const earlier =
    goodRevision === undefined
      ? noneGood
      : goodRevision < revision && `Revision ${goodRevision} was the last good one.`;
  const sentences = [
    openings[status](revision, age),
    status === 'failed' &&
      payload &&
      `Helm said: ${onOneLine(mask(payload.info.description)).replace(/\.$/, '')}.`,
    hook && `Still running: ${hook}.`,
    status !== 'uninstalled' && !problem && earlier,
    problem,
  ];
  const young = isStuck(status) && silence < timeout * 1000;
  return {
    story: sentences.filter(Boolean).join(' '),
    warning: young
      ? `Helm last wrote its record ${age}, within its timeout of ${duration(timeout * 1000)}. ` +
        'A colleague or a pipeline may still be at work on it.'
      : undefined,
  };
}

/** Helm does not always renew the time in a record's label, as when an uninstall starts. */
function lastSignOfLife({ modifiedAt, payload }: ReleaseRecord): number {
  const hookTimes = payload?.hooks.flatMap(({ lastRun }) => [
    lastRun.startedAt,
    lastRun.completedAt,
  ]);
  const times = [payload?.info.lastDeployed, payload?.info.deleted, ...(hookTimes ?? [])];
  return Math.max(modifiedAt, ...times.map((time) => time ?? 0));
}

const unfinished = (what: string) => (revision: number, age: string) =>
  `${what} (revision ${revision}) was last heard of ${age}, and has not finished. Helm refuses every sync until it does.`;

const openings: Record<HelmStatus, (revision: number, age: string) => string> = {
  deployed: (revision) => `Revision ${revision} is deployed.`,
  failed: (revision, age) => `Revision ${revision} failed ${age}.`,
  'pending-install': unfinished('Its install'),
  'pending-upgrade': unfinished('An upgrade'),
  'pending-rollback': unfinished('A rollback'),
  uninstalling: unfinished('An uninstall'),
  uninstalled: (_, age) =>
    `It was uninstalled ${age} and its history was kept, which helmfile's destroy overlooks.`,
  superseded: (revision) => `Revision ${revision} is superseded, but no later record exists.`,
  unknown: (revision) => `Helm does not know the state of revision ${revision}.`,
};
