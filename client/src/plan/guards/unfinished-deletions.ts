// Warns where a plan would run into a deletion that has not finished.
import { distinctBy } from '../../../../common/src/collections';
import { listed } from '../../../../common/src/wording';
import type { DeadServers } from '../../cluster/model/dead-servers';
import { objectKey, refOf, type KubeObject, type ObjectRef } from '../../cluster/model/objects';
import type { RecordSummary } from '../../cluster/model/releases';
import { isSameRelease, namespaceKey, targetKey, type Target } from '../../cluster/model/types';
import { findTerminating } from '../../cluster/terminating';
import type { RunHost } from '../model/host';
import { Needs } from '../model/needs';
import { isInstalled } from '../model/observe';
import { nameOf, type Plan, type Subject } from '../model/plan';

/** An object that is being deleted. Without `object`, it is a leftover that could not be read. */
interface Deletion {
  target: Target;
  ref: ObjectRef;
  object?: KubeObject;
}

/**
 * Helm updates an object that is terminating like any other. Each object has a sentence of its own,
 * so that one which goes while the dialog is open does not make the others' warning a new one.
 */
export async function vanishingWarnings(
  host: RunHost,
  deployed: Subject[],
  deadServers: DeadServers,
): Promise<string[]> {
  if (deployed.length === 0) return [];
  const targets = deployed.map(({ target }) => target);
  const sought = deployed.map(({ target, seen }) => ({ target, record: seen.record }));
  const [deletions, namespaces] = await Promise.all([
    deletionsOf(host, targets, sought, deadServers),
    Promise.all(
      distinctBy(targets, namespaceKey).map(async (place) => {
        const ref = { apiVersion: 'v1', kind: 'Namespace', name: place.namespace };
        const found = await host.clusters.objects.find(place, ref);
        if (found.kind !== 'present' || !found.object.metadata.deletionTimestamp) return [];
        return `The Namespace ${ref.name} is still being deleted${finalizersOf(found.object)}. Whatever is deployed there goes with it.`;
      }),
    ),
  ]);
  const sentences = deletions
    .filter(({ object }) => !object || !isReplaceable(object))
    .map((one) =>
      one.object
        ? `${describe(one)}. Helm would report success, and the object would then vanish.`
        : `${describe(one)}. If it is still being deleted, it will vanish after Helm has reported success.`,
    );
  return [...namespaces.flat(), ...sentences];
}

/** A release that another one needs may be the controller that a finalizer of that one waits for. */
export async function controllerWarnings(
  host: RunHost,
  plan: Plan,
  removed: Subject[],
  deadServers: DeadServers,
): Promise<string[]> {
  if (removed.length === 0) return [];
  const needs = new Needs(plan.deployment);
  const dependents = [...needs.dependents(removed.flatMap(({ release }) => release ?? []))].flatMap(
    (release) => {
      const { target } = host.clusters.resolve(release);
      return target ? { target, release } : [];
    },
  );
  const neededBy = (target: Target) => {
    const isIt = (other: { target: Target }) => isSameRelease(other.target, target);
    const declared = needs.of(dependents.filter(isIt).map(({ release }) => release));
    // The files may have dropped the release, or its needs, since it was uninstalled.
    const former = host
      .remains()
      .filter(isIt)
      .flatMap(({ origin }) => origin?.needs ?? []);
    return removed.filter(
      (one) =>
        (one.release && declared.has(one.release)) ||
        former.some((needed) => isSameRelease(needed, one.target)),
    );
  };
  const installed = new Set(
    [...plan.subjects, ...plan.dependents].filter(isInstalled).map(({ id }) => id),
  );
  const absent = dependents.filter(({ target }) => !installed.has(targetKey(target)));
  const known = host
    .remains()
    .filter(({ target, objects }) => objects.length > 0 && neededBy(target).length > 0)
    .map(({ target }) => target);

  return (await deletionsOf(host, known, absent, deadServers)).flatMap((deletion) => {
    const names = neededBy(deletion.target).map(nameOf);
    if (names.length === 0) return [];
    return `${describe(deletion)}. Its release needs ${listed(names, 4)}, which may be the controller that has to finish that. Without its controller, it may never go.`;
  });
}

/** Looks afresh at what the `known` releases left behind, and searches for objects of the `sought` ones. */
async function deletionsOf(
  host: RunHost,
  known: Target[],
  sought: { target: Target; record?: RecordSummary }[],
  deadServers: DeadServers,
): Promise<Deletion[]> {
  const remembered = host.remains().flatMap((remains) => {
    const target = known.find((one) => isSameRelease(one, remains.target));
    return target ? remains.objects.map((ref) => ({ target, ref })) : [];
  });
  const [found, left] = await Promise.all([
    findTerminating(host.clusters, sought, deadServers),
    // They are asked for at once: the connection queues them, and a dead one then costs a single wait.
    Promise.all(
      remembered.map(async ({ target, ref }): Promise<Deletion[]> => {
        const now = await host.clusters.objects.find(target, ref);
        if (now.kind === 'unchecked') return [{ target, ref }];
        const going = now.kind === 'present' && now.object.metadata.deletionTimestamp;
        return going ? [{ target, ref, object: now.object }] : [];
      }),
    ),
  ]);
  return distinctBy(
    [...found.map((one) => ({ ...one, ref: refOf(one.object) })), ...left.flat()],
    ({ target, ref }) => `${target.server}\n${objectKey(ref)}`,
  );
}

/** No chart declares such an object, and its workload makes another. */
function isReplaceable({ kind, metadata }: KubeObject): boolean {
  return (kind === 'Pod' || kind === 'ReplicaSet') && metadata.ownerReferences !== undefined;
}

function describe({ target, ref, object }: Deletion): string {
  const state = object
    ? `is still being deleted${finalizersOf(object)}`
    : 'was left behind, and could not be read';
  return `${ref.kind} ${ref.name} of ${nameOf({ target })} ${state}`;
}

function finalizersOf({ metadata: { finalizers = [] } }: KubeObject): string {
  if (finalizers.length === 0) return '';
  return `, and waits for the finalizer${finalizers.length > 1 ? 's' : ''} ${listed(finalizers)}`;
}
