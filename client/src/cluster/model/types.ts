// The plain data that the cluster layer takes and gives: settings, targets, states and timings.
import type { KubeObject } from './objects';

export interface ClusterSettings {
  /** Every variable that a run gets. A kubeconfig setting arrives here as `KUBECONFIG`. */
  env: Readonly<Record<string, string | undefined>>;
  /** What a relative path in `KUBECONFIG` starts from. */
  cwd: string;
}

export interface KubeconfigSummary {
  /** The files that were looked for, whether or not they exist. */
  files: string[];
  /** Helm's default: `HELM_KUBECONTEXT`, else `current-context`. Empty if there is none. */
  currentContext: string;
  contexts: string[];
  /** Set where a file cannot be read. Nothing resolves then, since Helm fails too. */
  problem?: string;
}

/** A request is refused, as `moved`, once the context no longer names this server. */
export interface ClusterRef {
  context: string;
  server: string;
}

export interface NamespaceRef extends ClusterRef {
  namespace: string;
}

/** A release as the cluster knows it. */
export interface Target extends NamespaceRef {
  name: string;
}

export function namespaceKey({ context, server, namespace }: NamespaceRef): string {
  return `${context}\n${server}\n${namespace}`;
}

export function targetKey(target: Target): string {
  return `${namespaceKey(target)}\n${target.name}`;
}

/** Two contexts can name one cluster, so the context does not count. */
export function isSameRelease(a: Target, b: Target): boolean {
  return a.server === b.server && a.namespace === b.namespace && a.name === b.name;
}

export type ResolvedTarget =
  { target: Target; problem?: never } | { target?: never; problem: string };

export interface StatusChange {
  targets: ReadonlySet<string>;
  /** `namespaceKey`s in which every row may have changed: first list, stale, forbidden, and so on. */
  namespaces: ReadonlySet<string>;
}

export type InstalledChart =
  | { name: string; version: string; appVersion: string; problem?: never }
  /** The record is damaged or too large. */
  | { name?: never; version?: never; appVersion?: never; problem: string };

export type ConnectionState =
  | { kind: 'idle' | 'connecting' | 'live' }
  /** `retrying` backs off by itself; `login-failed` waits for `retry` or a changed kubeconfig. */
  | { kind: 'retrying' | 'login-failed' | 'unusable'; reason: string };

export interface ObjectView {
  /** The last known set; undefined if there never was one. */
  objects: KubeObject[] | undefined;
  problem?: { forbidden: boolean; reason: string };
}

export interface LogRequest {
  namespace: string;
  pod: string;
  container: string;
  /** Asks for the log of the container's last run, which is where a crash left its reason. */
  previous: boolean;
  tailLines: number;
}

export type ClusterCheck =
  | { reachable: false; reason: string; loginFailed: boolean }
  | {
      reachable: true;
      kubeVersion: string;
      /** The verbs on Helm's records that are denied. `list` and `watch` are needed for status. */
      rights: { namespace: string; denied: string[] }[];
    };

export interface Capabilities {
  kubeVersion: string;
  apiVersions: string[];
}

/** The bound of every wait, in milliseconds. */
export const defaultTimings = {
  /** For an answer to start, and between its pieces. */
  request: 20_000,
  /** For a credential plugin, which may wait for the user in a browser. */
  login: 120_000,
  /** Between pings on a connection with open streams. */
  pingInterval: 10_000,
  pingTimeout: 15_000,
  /** How long a watch lasts before the server ends it and it is resumed. */
  watch: 30 * 60_000,
  /** How long a watch lasts without pings, where a late end is the only sign of a dead server. */
  watchWithoutPings: 60_000,
  firstBackOff: 500,
  longestBackOff: 30_000,
  /** Before asking again for what was forbidden. */
  forbiddenBackOff: 5 * 60_000,
};

export type Timings = typeof defaultTimings;
