// Finds drift: where live objects are no longer as Helm wrote them. The comparison is with Helm's
// record and not with a new render, so random passwords and `lookup` cannot pass for drift.
import { isDeepStrictEqual } from 'node:util';
import { distinctBy } from '../../../../common/src/collections';
import {
  objectKey,
  removesItself,
  type KubeObject,
  type ObjectRef,
  type PlacedObject,
} from '../../cluster/model/objects';
import { helmManager } from '../../cluster/objects/dry-run';
import { numberAt, textAt } from '../../util/untyped';
import { withoutNulls } from '../compare';
import { nameOf, type ClusterView } from './cluster-view';
import { comparable, differences, pathText, type Difference } from './fields';
import { managersOf, type Manager } from './managers';

export interface DriftedField extends Difference {
  /** Undefined where the cluster did not record it. */
  changedBy?: Manager;
}

/** It holds secrets. */
export interface DriftedObject extends PlacedObject {
  /** Undefined for an object that was deleted. */
  live?: KubeObject;
  fields: DriftedField[];
}

export interface Drift {
  drifted: DriftedObject[];
  /** Sentences on what could not be compared. */
  unchecked: string[];
  /** Whether a controller has taken a field over. That is no drift, but Helm may conflict with it. */
  contested: boolean;
}

export const noDrift: Drift = { drifted: [], unchecked: [], contested: false };

export async function findDrift(view: ClusterView, stored: PlacedObject[]): Promise<Drift> {
  // Of an object that is rendered twice, Helm writes the last copy last.
  const named = distinctBy(stored.toReversed(), ({ ref }) => objectKey(ref))
    .filter(({ ref }) => ref.name)
    .reverse();
  const found = await Promise.all(
    named.map(async (placed) => {
      const drift = await driftOf(view, { ref: placed.ref, declared: view.asSent(placed) });
      return { ...noDrift, ...drift };
    }),
  );
  return {
    drifted: found.flatMap(({ drifted }) => drifted),
    unchecked: found.flatMap(({ unchecked }) => unchecked),
    contested: found.some(({ contested }) => contested),
  };
}

/** After an upgrade that failed halfway, what is as either revision wrote it has not drifted. */
export function commonDrift(one: Drift, other: Drift): Drift {
  const others = new Map(other.drifted.map((object) => [objectKey(object.ref), object]));
  const drifted = one.drifted.flatMap((object) => {
    const twin = others.get(objectKey(object.ref));
    const paths = new Set(twin?.fields.map(({ path }) => pathText(path)));
    const fields = object.fields.filter(({ path }) => paths.has(pathText(path)));
    return twin && (!object.live || fields.length > 0) ? { ...object, fields } : [];
  });
  return { ...one, drifted };
}

async function driftOf(view: ClusterView, placed: PlacedObject): Promise<Partial<Drift>> {
  const { ref, declared } = placed;
  const unchecked = (why: string) => [`${nameOf(ref)} was not compared with the cluster: ${why}`];
  const found = await view.find(ref);
  if (found.kind === 'unchecked') return { unchecked: unchecked(found.reason) };
  if (found.kind === 'gone')
    return removesItself(declared) ? {} : { drifted: [{ ...placed, fields: [] }] };
  const live = found.object;
  if (live.apiVersion !== ref.apiVersion)
    return { unchecked: unchecked(`the cluster no longer serves it as ${ref.apiVersion}.`) };

  const all = differences(declared, live).map((difference): DriftedField => {
    const managers = difference.live === undefined ? [] : managersOf(live, difference.path);
    return { ...difference, changedBy: managers.find(({ name }) => name !== helmManager) };
  });
  const scaled = all.some(isReplicaCount) && (await isAutoscaled(view, ref, live));
  const suspects = all.filter((field) => !isFilledIn(field) && !(scaled && isReplicaCount(field)));
  const contested = suspects.length < all.length;
  if (suspects.length === 0) return { contested };

  // Only the server knows its defaults, the fields that it drops, and what its webhooks rewrite. So
  // it is asked what it would make of the same manifest now.
  const answer = await view.dryRun(ref, {
    verb: 'merge',
    body: withoutNulls(comparable(declared)),
  });
  const outcome = answer.kind === 'accepted' ? differences(declared, answer.object) : undefined;
  const verdicts = suspects.map((field) =>
    outcome ? !outcome.some((other) => isSame(field, other)) : isDriftByItself(field, live),
  );
  const fields = suspects.filter((_, index) => verdicts[index]);
  const open = suspects.filter((_, index) => verdicts[index] === undefined);
  return {
    contested,
    drifted: fields.length > 0 ? [{ ...placed, live, fields }] : [],
    unchecked: open.map(
      ({ path }) =>
        `${nameOf(ref)} lacks ${pathText(path)}. Without a dry run, it cannot be told whether someone removed that or the server never kept it.`,
    ),
  };
}

function isSame(one: Difference, other: Difference): boolean {
  return pathText(one.path) === pathText(other.path) && isDeepStrictEqual(one.live, other.live);
}

/** The server keeps every key of these maps. */
const freeMaps = /^(labels|annotations|data|binaryData|nodeSelector|selector|limits|requests)$/;

/** The verdict without a dry run. Undefined where there is none. */
function isDriftByItself(field: DriftedField, live: KubeObject): boolean | undefined {
  const { path, declared } = field;
  if (field.changedBy || isReplicaCount(field)) return true;
  if (field.live === undefined) {
    const [parent, last] = path.slice(-2);
    const isKept =
      typeof last === 'object' || (typeof parent === 'string' && freeMaps.test(parent));
    return isKept || undefined;
  }
  // What Helm still owns was changed on its way in, and a zero asks the server for its default.
  return managersOf(live, path).length === 0 && declared !== 0;
}

/** Charts leave these for a controller to set, so only an edit with kubectl counts. */
function isFilledIn({ path, declared, changedBy }: DriftedField): boolean {
  const last = path.at(-1);
  const isLeftOpen =
    declared === '' || last === 'caBundle' || (path[0] === 'webhooks' && last === 'failurePolicy');
  return isLeftOpen && !changedBy?.name.startsWith('kubectl');
}

function isReplicaCount({ path }: Difference): boolean {
  return pathText(path) === 'spec.replicas';
}

async function isAutoscaled(view: ClusterView, ref: ObjectRef, live: KubeObject): Promise<boolean> {
  const query = {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    namespace: ref.namespace,
  };
  const scalers = await view.objects.list(view.target, query).catch(() => undefined);
  if (!scalers)
    return managersOf(live, ['spec', 'replicas'])[0]?.name === 'kube-controller-manager';
  return scalers.some((scaler) => {
    const scales = (key: 'kind' | 'name') =>
      textAt(scaler, 'spec', 'scaleTargetRef', key) === ref[key];
    // An autoscaler stops at zero replicas, unless it or the operator that made it went there.
    const reachesZero =
      numberAt(scaler, 'spec', 'minReplicas') === 0 || !!scaler.metadata.ownerReferences;
    return (
      scales('kind') && scales('name') && (numberAt(live, 'spec', 'replicas') !== 0 || reachesZero)
    );
  });
}
