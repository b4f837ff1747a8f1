// The shapes of Helm's release records, and the statuses that a release can have.
export const helmStatuses = [
  'deployed',
  'failed',
  'pending-install',
  'pending-upgrade',
  'pending-rollback',
  'uninstalling',
  'uninstalled',
  'superseded',
  'unknown',
] as const;

export type HelmStatus = (typeof helmStatuses)[number];

/** What is known of a release now. `stale` says why the watch behind it is not current. */
export type ReleaseStatus =
  | { kind: 'recorded'; record: RecordSummary; stale?: string }
  | { kind: 'not-installed'; stale?: string }
  | { kind: 'forbidden'; reason: string }
  /** `loading` while the first answer is on its way. */
  | { kind: 'unknown'; reason: string; loading: boolean };

/** What the labels of a record tell of one revision, without its payload being read. */
export interface RecordSummary {
  revision: number;
  status: HelmStatus;
  /** When Helm last wrote it, in milliseconds since 1970. */
  modifiedAt: number;
  uid: string;
  resourceVersion: string;
}

/** A damaged or oversized record has a `problem` in place of its payload. */
export type ReleaseRecord = RecordSummary &
  ({ payload: ReleasePayload; problem?: never } | { payload?: never; problem: string });

/** The unpacked contents of a record. They hold secrets, so they stay in memory. */
export interface ReleasePayload {
  info: {
    description: string;
    notes: string;
    /** In milliseconds since 1970. */
    lastDeployed?: number;
    deleted?: number;
  };
  chart: { name: string; version: string; appVersion: string };
  manifest: string;
  /** The values that the user supplied. */
  config: Record<string, unknown>;
  hooks: HelmHook[];
  /** Helm 4 wrote it by server-side apply, and by default goes on doing so. */
  serverSide?: boolean;
}

export interface HelmHook {
  name: string;
  kind: string;
  manifest: string;
  /** Such as `pre-install`. */
  events: string[];
  /** `phase` is `Running`, `Succeeded`, `Failed`, `Unknown`, or empty if it never ran. */
  lastRun: { phase: string; startedAt?: number; completedAt?: number };
}

/** Whether Helm refuses to sync a release in this status. */
export function isStuck(status: HelmStatus): boolean {
  return status.startsWith('pending-') || status === 'uninstalling';
}
