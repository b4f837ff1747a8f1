import type { Deployment, Release } from '../../../../server/src/protocol';

/** Where Helm keeps a release: the defaults of the kubeconfig are filled in. */
export interface Installation {
  context: string;
  namespace: string;
  name: string;
}

export interface ReleaseRow {
  deployment: Deployment;
  release: Release;
  /** Unset until the user connects, and where an unknown hides the release's identity. */
  installation?: Installation;
  /** Its newest record, where the cluster has one. */
  record?: { status: string; revision: number };
}

/** A release in the cluster that no file declares. `deployment` is the one it is listed under. */
export interface UndeclaredRow {
  deployment: Deployment;
  release?: undefined;
  installation: Installation;
  record: { status: string; revision: number };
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
