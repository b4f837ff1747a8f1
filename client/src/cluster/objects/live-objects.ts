// Watches a release's objects and their Pods, and works out the health of each and of the whole.
import { groupBy } from '../../../../common/src/collections';
import { Batch } from '../../util/batch';
import type { Subscription } from '../../util/events';
import { numberAt } from '../../util/untyped';
import { refOf, type KubeObject, type ObjectQuery, type ObjectRef } from '../model/objects';
import type { ClusterRef, ObjectView } from '../model/types';
import { healthOf, kindKey, reportsHealth } from './health/health';
import { count, type Health } from './health/status';
import type { ClusterObjects } from './objects';
import { controls, podQuery, queryFor } from './selectors';

export interface LiveObject {
  ref: ObjectRef;
  health: Health;
  /**
   * Unset while the object is missing or cannot be read. For a kind that reports no health, it
   * holds only metadata.
   */
  object?: KubeObject;
  pods: LiveObject[];
  /** Set until the object's watch has first answered. */
  loading?: boolean;
}

const workloads = [
  'apps/Deployment',
  'apps/StatefulSet',
  'apps/DaemonSet',
  'apps/ReplicaSet',
  'batch/Job',
];

/** Past this many objects of a kind in a namespace, one watch of that kind replaces one for each. */
const mostSingleWatches = 5;
const batchMilliseconds = 50;
/** A cluster's clock may be far ahead of ours, and too long a timer fires at once. */
const longestTimer = 60_000;

/** A whole cluster's objects are judged again at most this often. */
const wideMilliseconds = 250;

/** The health of some objects and of their Pods, kept current by watches. */
export class LiveObjects implements Subscription {
  current: LiveObject[] = [];
  private refs: ObjectRef[] = [];
  private expiry?: NodeJS.Timeout;
  private readonly watches = new Map<string, { subscription: Subscription; view?: ObjectView }>();
  private readonly batch: Batch;

  /**
   * `wide` suits the objects of many releases: there is one watch for each kind in a namespace, and
   * Pods are watched only where a workload waits for some.
   */
  constructor(
    private readonly objects: ClusterObjects,
    private readonly cluster: ClusterRef,
    onChange: () => void,
    private readonly wide = false,
  ) {
    const work = () => {
      this.update();
      onChange();
    };
    this.batch = new Batch(batchMilliseconds, work, wide ? wideMilliseconds : 0);
  }

  follow(refs: ObjectRef[]): void {
    this.refs = refs;
    this.update();
  }

  dispose(): void {
    this.follow([]);
  }

  /** Works out every object's health, starts the watches that this needs and ends the others. */
  private update(): void {
    this.batch.dispose();
    const unused = new Set(this.watches.keys());
    const viewOf = (query: ObjectQuery) => {
      unused.delete(JSON.stringify(query));
      return this.watch(query);
    };
    const kindOf = (ref: ObjectRef) => `${kindKey(ref)} ${ref.namespace}`;
    const byKind = groupBy(this.refs, kindOf);

    this.current = this.refs.map((ref) => {
      if (this.wide) return widelyWatched(ref, viewOf);
      const query = { ...queryFor(ref), metadataOnly: !reportsHealth(ref) };
      const areMany = (byKind.get(kindOf(ref))?.length ?? 0) > mostSingleWatches;
      // With their schemas, all the definitions of a cluster can take tens of megabytes.
      if (areMany && ref.kind !== 'CustomResourceDefinition') query.fieldSelector = undefined;
      const live = liveObjectOf(ref, viewOf(query));
      const { object } = live;
      const hasPods = object && workloads.includes(kindKey(object));
      return hasPods ? withPods(live, object, viewOf(podQuery(object))) : live;
    });
    for (const key of unused) {
      this.watches.get(key)?.subscription.dispose();
      this.watches.delete(key);
    }
    this.updateOnExpiry();
  }

  /** No watch tells when a Pod has waited too long for a node. */
  private updateOnExpiry(): void {
    clearTimeout(this.expiry);
    const expiry = this.current
      .flatMap((live) => [live, ...live.pods])
      .reduce((first, { health }) => Math.min(first, health.until ?? Infinity), Infinity);
    if (expiry === Infinity) return;
    const delay = Math.min(expiry - Date.now(), longestTimer);
    this.expiry = setTimeout(() => this.batch.request(), delay).unref();
  }

  private watch(query: ObjectQuery): ObjectView | undefined {
    const key = JSON.stringify(query);
    const known = this.watches.get(key);
    if (known) return known.view;
    const subscription = this.objects.watch(this.cluster, query, (view) => {
      this.watches.set(key, { subscription, view });
      this.batch.request();
    });
    this.watches.set(key, { subscription });
    return undefined;
  }
}

function widelyWatched(
  ref: ObjectRef,
  viewOf: (query: ObjectQuery) => ObjectView | undefined,
): LiveObject {
  const { apiVersion, kind, namespace } = ref;
  // With their schemas, all the definitions of a cluster can take tens of megabytes.
  const isDefinition = kind === 'CustomResourceDefinition';
  const metadataOnly = isDefinition || !reportsHealth(ref);
  const live = liveObjectOf(ref, viewOf({ apiVersion, kind, namespace, metadataOnly }));
  const { object, health } = live;
  if (!object || health.state === 'unknown') return live;
  if (isDefinition) return { ...live, health: { state: 'present', summary: '' } };
  if (health.state === 'healthy' || !workloads.includes(kindKey(ref))) return live;
  return withPods(
    live,
    object,
    viewOf({ apiVersion: 'v1', kind: 'Pod', namespace, metadataOnly: false }),
  );
}

const namesakes = new WeakMap<ObjectView, Map<string, KubeObject[]>>();
const dependants = new WeakMap<ObjectView, Map<string, KubeObject[]>>();

/** A view may hold the objects of a thousand releases, each of which looks for its own. */
function lookUp(
  indexes: typeof namesakes,
  view: ObjectView | undefined,
  keyOf: (object: KubeObject) => string,
  key: string,
): KubeObject[] {
  if (!view) return [];
  const index = indexes.get(view) ?? groupBy(view.objects ?? [], keyOf);
  indexes.set(view, index);
  return index.get(key) ?? [];
}

/** The name of a Pod's workload. A Deployment names each ReplicaSet after the hash that its Pods carry. */
function workloadNameOf({ metadata }: KubeObject): string {
  const owner = metadata.ownerReferences?.[0]?.name ?? '';
  const suffix = `-${metadata.labels?.['pod-template-hash']}`;
  return owner.endsWith(suffix) ? owner.slice(0, -suffix.length) : owner;
}

function liveObjectOf(ref: ObjectRef, view: ObjectView | undefined): LiveObject {
  const [object] = lookUp(namesakes, view, ({ metadata }) => metadata.name, ref.name);
  const health: Health = object ? healthOf(object) : { state: 'missing', summary: 'missing' };
  return {
    ref: object ? refOf(object) : ref,
    object,
    health: unknownHealth(view) ?? health,
    pods: [],
    loading: !view,
  };
}

function unknownHealth(view: ObjectView | undefined): Health | undefined {
  if (!view) return { state: 'unknown', summary: 'loading' };
  if (!view.problem) return undefined;
  const summary = view.problem.forbidden ? 'forbidden' : view.objects ? 'stale' : 'unknown';
  return { state: 'unknown', summary, detail: view.problem.reason };
}

function withPods(
  live: LiveObject,
  workload: KubeObject,
  view: ObjectView | undefined,
): LiveObject {
  const pods = lookUp(dependants, view, workloadNameOf, workload.metadata.name)
    .filter((pod) => controls(workload, pod))
    .map((pod) => ({
      ref: refOf(pod),
      object: pod,
      health: unknownHealth(view) ?? healthOf(pod),
      pods: [],
    }))
    .sort((a, b) => a.ref.name.localeCompare(b.ref.name, 'en', { numeric: true }));
  let { health } = live;
  const cause = pods.find((pod) => pod.health.state === 'unhealthy')?.health;
  // A workload that has all that it needs is not spoilt by a Pod that failed earlier.
  const isPaused = health.state === 'suspended' && workload.kind === 'Deployment';
  const lacksPods =
    count(workload, 'readyReplicas') < (numberAt(workload, 'spec', 'replicas') ?? 1);
  if (cause && (health.state === 'progressing' || (isPaused && lacksPods))) {
    health = { ...cause, summary: `${health.summary}, ${cause.summary}` };
  } else if (view?.problem && !health.detail) {
    health = { ...health, detail: `Its Pods cannot be read. ${view.problem.reason}` };
  }
  return { ...live, health, pods };
}

/** The health of a release: that of its worst object. Undefined if none of them reports any. */
export function overallHealth(objects: LiveObject[]): Health | undefined {
  const inState = (state: Health['state']) =>
    objects.filter(({ health }) => health.state === state);
  const detailOf = (found: LiveObject[]) =>
    found
      .slice(0, 5)
      .map(({ ref, health }) =>
        `${ref.kind} ${ref.name}: ${health.summary}. ${health.detail ?? ''}`.trim(),
      )
      .join('\n');
  const [unhealthy, missing] = [inState('unhealthy'), inState('missing')];
  if (unhealthy[0]) {
    const worst =
      unhealthy[0].pods.find(({ health }) => health.state === 'unhealthy') ?? unhealthy[0];
    return {
      state: 'unhealthy',
      summary: worst.health.summary,
      detail: detailOf([...unhealthy, ...missing]),
    };
  }
  if (missing.length > 0) {
    return { state: 'missing', summary: `${missing.length} missing`, detail: detailOf(missing) };
  }
  for (const [state, summary] of [
    ['unknown', 'health unknown'],
    ['progressing', 'not ready'],
    ['suspended', 'suspended'],
  ] as const) {
    if (inState(state).length > 0) return { state, summary, detail: detailOf(inState(state)) };
  }
  return inState('healthy').length > 0 ? { state: 'healthy', summary: 'healthy' } : undefined;
}
