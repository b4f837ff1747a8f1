import type { Deployment, Release } from '../../../../common/src/protocol';
import type { ReleaseStatus } from '../../cluster/release-types';
import type { Target } from '../../cluster/types';

export interface ReleaseRow {
  deployment: Deployment;
  release: Release;
  /** Unset until the user connects, and where the release's place in a cluster cannot be told. */
  target?: Target;
  status: ReleaseStatus;
}

/** A release in the cluster that no file declares. `deployment` is the one it is listed under. */
export interface UndeclaredRow {
  deployment: Deployment;
  release?: undefined;
  target: Target;
  status: ReleaseStatus;
}

/** Something that a row says beside Helm's status. */
export interface RowFact {
  /** The row's context value gets this word. `running` replaces the icon with a spinner. */
  kind: 'running' | 'waiting' | 'health' | 'changes' | 'leftBehind';
  /** A few plain words for the row: `syncing`, `CrashLoopBackOff`, `2 left behind`. */
  text: string;
  /** A plain sentence for the tooltip. */
  detail?: string;
  /** Marks the row, and keeps it under the filter for what needs attention. */
  attention?: boolean;
}
