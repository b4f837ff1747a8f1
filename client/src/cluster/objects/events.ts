// Gathers the events of an object, and of what it owns.
import { groupBy } from '../../../../common/src/collections';
import { numberAt, textAt, timeAt } from '../../util/untyped';
import {
  objectKey,
  refOf,
  type KubeObject,
  type ObjectEvent,
  type ObjectQuery,
  type ObjectRef,
} from '../model/objects';
import { kindKey } from './health/health';
import { findOwned } from './owned';
import { escapeField } from './selectors';

type List = (query: ObjectQuery) => Promise<KubeObject[]>;

/** What the built-in owners make. A custom resource may own any kind. */
const ownedKinds: Partial<Record<string, string[]>> = {
  'apps/Deployment': ['ReplicaSet', 'Pod'],
  'apps/StatefulSet': ['Pod', 'PersistentVolumeClaim'],
  'apps/DaemonSet': ['Pod'],
  'apps/ReplicaSet': ['Pod'],
  'batch/CronJob': ['Job', 'Pod'],
  'batch/Job': ['Pod'],
};

/**
 * An owner's trouble is mostly told further down: a Pod that a quota refuses is an event of the
 * ReplicaSet. `knownPods` count even where the objects in between may not be listed.
 */
export async function eventsWithOwned(owner: KubeObject, knownPods: ObjectRef[], list: List) {
  const { objects, unchecked } = await findOwned(
    [owner],
    (query) => list({ ...query, metadataOnly: true }),
    ownedKinds[kindKey(owner)],
  );
  const refs = [refOf(owner), ...objects.map(refOf), ...knownPods];
  return { events: await eventsOf(refs, list), unchecked };
}

/** Oldest first. It takes one request a kind, however many Pods there are. */
export async function eventsOf(refs: ObjectRef[], list: List): Promise<ObjectEvent[]> {
  const groups = groupBy(refs, (ref) => objectKey({ ...ref, name: '' }));
  const lists = await Promise.all([...groups.values()].map((group) => eventsOfKind(group, list)));
  return lists.flat().sort((a, b) => a.lastSeen - b.lastSeen);
}

async function eventsOfKind(refs: ObjectRef[], list: List): Promise<ObjectEvent[]> {
  const [first] = refs;
  if (!first) return [];
  const byName = new Map(refs.map((ref) => [ref.name, ref]));
  const name = byName.size === 1 ? `,involvedObject.name=${escapeField(first.name)}` : '';
  const events = await list({
    apiVersion: 'v1',
    kind: 'Event',
    // Kubernetes keeps the events of cluster-scoped objects in the default namespace.
    namespace: first.namespace ?? 'default',
    fieldSelector: `involvedObject.kind=${first.kind}${name}`,
  });
  return events.flatMap((event) => {
    const ref = byName.get(textAt(event, 'involvedObject', 'name'));
    const uid = textAt(event, 'involvedObject', 'uid');
    const isOfNamesake = ref?.uid && uid && uid !== ref.uid;
    return ref && !isOfNamesake ? eventOf(event, ref) : [];
  });
}

function eventOf(event: KubeObject, ref: ObjectRef): ObjectEvent {
  return {
    ref,
    type: textAt(event, 'type'),
    reason: textAt(event, 'reason'),
    message: textAt(event, 'message'),
    count: numberAt(event, 'series', 'count') ?? numberAt(event, 'count') ?? 1,
    lastSeen:
      timeAt(event, 'series', 'lastObservedTime') ??
      timeAt(event, 'lastTimestamp') ??
      timeAt(event, 'eventTime') ??
      timeAt(event, 'metadata', 'creationTimestamp') ??
      0,
  };
}
