// What the rest of the client knows of clusters. `createClusters` in ../clusters.ts implements it.
import type { Subscribe, Subscription } from '../../util/events';
import type { KubeObject, ObjectEvent, ObjectQuery, ObjectRef, ObjectLookup } from './objects';
import type { RecordSummary, ReleaseRecord, ReleaseStatus } from './releases';

/**
 * The clusters of one kubeconfig. Only `configure`, `kubeconfig`, `reload` and `resolve` work from
 * files alone; all else may contact a cluster and start its login.
 */
export interface Clusters {
  /** Replaces the settings. Watches move to whatever the contexts now name. */
  configure(settings: ClusterSettings): void;
  kubeconfig(): KubeconfigSummary;
  /** Reads the files again now, without waiting for the file system's event. */
  reload(): void;
  /** Where Helm would put a release. An empty context or namespace stands for Helm's default. */
  resolve(release: { kubeContext: string; namespace: string; name: string }): ResolvedTarget;
  readonly onDidChangeKubeconfig: Subscribe<void>;

  readonly statuses: StatusStore;
  readonly records: Records;
  readonly objects: Objects;

  /** What charts see as `.Capabilities`. */
  capabilities(cluster: ClusterRef): Promise<Capabilities>;
  /** Finds out whether the cluster answers and what the user may do there. It never rejects. */
  check(cluster: ClusterRef, namespaces: string[]): Promise<ClusterCheck>;
  /** Allows another login after a failed one, and reconnects now. By default in every context. */
  retry(context?: string): void;
  dispose(): void;
}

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

export type ResolvedTarget =
  { target: Target; problem?: never } | { target?: never; problem: string };

/** Live status, from watches on the labels of Helm's records. */
export interface StatusStore {
  /**
   * Watches these namespaces until the result is disposed. Subscribers are counted, so to change a
   * set without a gap, watch the new one before disposing the old.
   */
  watch(namespaces: Iterable<NamespaceRef>): Subscription;
  get(target: Target): ReleaseStatus;
  /** The newest record of every release in a watched namespace. */
  inNamespace(namespace: NamespaceRef): { target: Target; record: RecordSummary }[];
  /**
   * The installed chart, if it has been read. If not, it is read in the background, once for each
   * revision, and a change event follows. Ask only for what is shown.
   */
  chart(target: Target): InstalledChart | undefined;
  connection(context: string): ConnectionState;
  /**
   * Changes come in batches, with the `targetKey` of each release whose record or chart changed.
   */
  readonly onDidChange: Subscribe<StatusChange>;
}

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

/** Fresh reads and guarded writes of Helm's records. Failures are `ClusterError`s. */
export interface Records {
  /**
   * The revisions of a release, oldest first and from labels alone. Empty if it is not installed.
   */
  revisions(target: Target): Promise<RecordSummary[]>;
  /** The newest record of every release in a namespace, by name, in one request. */
  newest(namespace: NamespaceRef): Promise<Map<string, RecordSummary>>;
  /** The newest revision unless one is given. Undefined if there is none. */
  read(target: Target, revision?: number): Promise<ReleaseRecord | undefined>;
  /** Oldest first. */
  history(target: Target): Promise<ReleaseRecord[]>;
  /** Sets the status in label and payload. A `conflict` if the record changed since it was read. */
  setStatus(
    target: Target,
    record: RecordSummary,
    status: 'failed',
    description: string,
  ): Promise<void>;
  /** A `conflict` if the record changed since it was read. One that is gone is a success. */
  delete(target: Target, record: RecordSummary): Promise<void>;
}

/** Any kind of object, found through discovery. Failures are `ClusterError`s. */
export interface Objects {
  /**
   * The objects of a manifest, those without a namespace placed as Helm would place them. A kind
   * that the cluster does not serve keeps the namespace that the manifest gives it.
   */
  ofManifest(
    release: NamespaceRef,
    manifest: string,
  ): Promise<{ ref: ObjectRef; declared: KubeObject }[]>;
  /** It never rejects. With a `uid` in the reference, a namesake with another UID counts as gone. */
  find(cluster: ClusterRef, ref: ObjectRef): Promise<ObjectLookup>;
  /** Empty for a kind that the cluster does not serve. Items carry `apiVersion` and `kind`. */
  list(cluster: ClusterRef, query: ObjectQuery): Promise<KubeObject[]>;
  /** Calls back with the whole set after every change, or with why it is not current. */
  watch(
    cluster: ClusterRef,
    query: ObjectQuery,
    listener: (view: ObjectView) => void,
  ): Subscription;
  /**
   * What these objects own, directly or not, among the built-in workload kinds, Services, claims
   * and ConfigMaps of their namespaces. `unchecked` names each kind that could not be listed.
   */
  owned(
    cluster: ClusterRef,
    owners: KubeObject[],
  ): Promise<{ objects: KubeObject[]; unchecked: string[] }>;
  /** `gone` if it was not there, or a namesake has taken its place. */
  delete(cluster: ClusterRef, ref: ObjectRef & { uid: string }): Promise<'deleted' | 'gone'>;
  /** A JSON merge patch, such as `{metadata: {finalizers: null}}`, applied only to that UID. */
  patch(
    cluster: ClusterRef,
    ref: ObjectRef & { uid: string },
    patch: Partial<Record<string, object>>,
  ): Promise<'patched' | 'gone'>;
  /** Oldest first. */
  events(cluster: ClusterRef, ref: ObjectRef): Promise<ObjectEvent[]>;
  /** Text as it comes, until the container ends or the signal aborts. */
  logs(cluster: ClusterRef, request: LogRequest, signal: AbortSignal): AsyncIterable<string>;
}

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
