// Rehearses a sync: sends the API server each of Helm's writes as a dry run, and makes Helm's own
// checks. `helm upgrade --dry-run=server` would not do, since it sends no write and so meets no refusal.
import { isDeepStrictEqual } from 'node:util';
import {
  isBuiltIn,
  objectKey,
  type KubeObject,
  type ObjectRef,
  type PlacedObject,
} from '../../cluster/model/objects';
import { helmManager, type DryRunAnswer } from '../../cluster/objects/dry-run';
import { kindKey } from '../../cluster/objects/health/health';
import { textAt } from '../../util/untyped';
import { managedBy, nameOf, ownerName, ownerNamespace, type ClusterView } from './cluster-view';
import type { Method } from './method';
import { threeWayPatch } from './three-way';

export interface Rehearsal {
  view: ClusterView;
  method: Method;
  /** As `apps/v1/Deployment`. */
  served: ReadonlySet<string>;
  stored: PlacedObject[];
  rendered: PlacedObject[];
  /** What Helm only ever creates: the hooks that this operation runs, and on an install crds/. */
  created: PlacedObject[];
  /** The `objectKey`s of what has drifted. */
  drifted: ReadonlySet<string>;
  earlier: EarlierSteps;
}

/** What the same sync may do before it writes these objects, and a dry run cannot see. */
export interface EarlierSteps {
  /** The `kindKey`s whose definitions it writes. */
  kinds: ReadonlySet<string>;
  namespaces: ReadonlySet<string>;
  /** The `objectKey`s that it deletes. */
  removed: ReadonlySet<string>;
  /** A command or an operator may make anything. */
  unforeseeable: boolean;
}

/** Its sentences may quote a secret. */
export interface Outcome {
  failures: string[];
  unchecked: string[];
}

type Finding = { fails: boolean; ref: ObjectRef; reason: string } | undefined;

export async function rehearse(rehearsal: Rehearsal): Promise<Outcome> {
  const { stored, rendered, created, served } = rehearsal;
  const old = new Map(stored.map((placed) => [objectKey(placed.ref), placed]));
  const isServed = ({ ref }: PlacedObject) => served.has(`${ref.apiVersion}/${ref.kind}`);
  const findings = await Promise.all([
    ...rendered
      .filter(isServed)
      .map((placed) => write(rehearsal, placed, old.get(objectKey(placed.ref)))),
    ...created.filter(isServed).map((placed) => create(rehearsal, placed)),
  ]);
  findings.push(
    ...[...rendered, ...created]
      .filter((placed) => !isServed(placed))
      .map(({ ref }) => unserved(rehearsal, ref, '')),
    ...stored
      .filter((placed) => !isServed(placed))
      .map(({ ref }) =>
        unserved(
          rehearsal,
          ref,
          ', which the installed revision has. Helm cannot upgrade from that until its record is mended, as by the plugin mapkubeapis',
        ),
      ),
  );
  const sentences = (fails: boolean) =>
    findings.flatMap((found) =>
      found?.fails === fails ? `${nameOf(found.ref)}: ${found.reason}` : [],
    );
  return { failures: sentences(true), unchecked: sentences(false) };
}

function unserved({ earlier, served }: Rehearsal, ref: ObjectRef, remark: string): Finding {
  const reason = `The cluster has no ${ref.kind} in ${ref.apiVersion}${remark}.`;
  // The server names a version and none of its kinds while the server behind that is down.
  const isDown =
    served.has(ref.apiVersion) && ![...served].some((api) => api.startsWith(`${ref.apiVersion}/`));
  const mayCome = !isBuiltIn(ref) && (earlier.unforeseeable || earlier.kinds.has(kindKey(ref)));
  if (isDown) return { fails: false, ref, reason };
  return {
    fails: !mayCome,
    ref,
    reason: mayCome ? `${reason} The sync may define it first.` : reason,
  };
}

async function write(
  rehearsal: Rehearsal,
  placed: PlacedObject,
  old: PlacedObject | undefined,
): Promise<Finding> {
  const { view, method, earlier, drifted } = rehearsal;
  const { ref } = placed;
  const body = view.asSent(placed);
  const found = ref.name ? await view.find(ref) : ({ kind: 'gone' } as const);
  if (found.kind === 'unchecked') return { fails: false, ref, reason: found.reason };
  const live = found.kind === 'present' ? found.object : undefined;

  const owner = live && !old && !method.takeOwnership && otherOwnerOf(live, view);
  if (owner && earlier.removed.has(objectKey(ref)))
    return {
      fails: false,
      ref,
      reason: `It belongs to ${owner}, which gives it up in the same sync.`,
    };
  if (owner) {
    const reason = `It exists and belongs to ${owner}. Rename it, or set takeOwnership to adopt it.`;
    return { fails: true, ref, reason };
  }

  let answer: DryRunAnswer;
  if (method.serverSide && ref.name) {
    answer = await view.dryRun(ref, { verb: 'apply', body, force: method.forceConflicts });
    const rivals = answer.kind === 'refused' ? rivalsIn(answer.reason) : [];
    if (method.migrates && rivals.length > 0 && rivals.every((name) => name === helmManager))
      answer = await view.dryRun(ref, { verb: 'apply', body, force: true });
  } else if (!live) {
    answer = await view.dryRun(ref, { verb: 'create', body });
  } else if (method.replaces) {
    const metadata = { ...body.metadata, resourceVersion: live.metadata.resourceVersion };
    answer = await view.dryRun(ref, { verb: 'replace', body: { ...body, metadata } });
  } else {
    // Helm sends no empty patch, and patches a custom resource without looking at the live one.
    const mends = drifted.has(objectKey(ref)) && isBuiltIn(ref);
    if (!mends && isDeepStrictEqual(old?.declared, placed.declared)) return undefined;
    const patch = threeWayPatch(old?.declared, body, isBuiltIn(ref) ? live : undefined);
    answer = await view.dryRun(ref, { verb: 'merge', body: patch });
  }
  return findingOf(rehearsal, ref, answer);
}

async function create(rehearsal: Rehearsal, { ref, declared }: PlacedObject): Promise<Finding> {
  const body = { ...declared, metadata: { ...declared.metadata, namespace: ref.namespace } };
  const answer = await rehearsal.view.dryRun(ref, { verb: 'create', body });
  // The server looks for a namesake last, and Helm deletes that of a hook and keeps that of a definition.
  return answer.kind === 'exists' ? undefined : findingOf(rehearsal, ref, answer);
}

function findingOf({ earlier }: Rehearsal, ref: ObjectRef, answer: DryRunAnswer): Finding {
  if (answer.kind === 'accepted') return undefined;
  const { kind, reason } = answer;
  if (kind === 'lacking' && reason === `namespaces "${ref.namespace}" not found`) {
    const mayCome = earlier.unforeseeable || earlier.namespaces.has(ref.namespace ?? '');
    const rest = mayCome
      ? ' yet, so the server cannot be asked'
      : ', and nothing in the sync creates it';
    return {
      fails: !mayCome,
      ref,
      reason: `The namespace ${ref.namespace} does not exist${rest}.`,
    };
  }
  if (kind !== 'refused') return { fails: false, ref, reason };
  if (earlier.kinds.has(kindKey(ref)))
    return {
      fails: false,
      ref,
      reason: `The sync changes its definition. The present one refuses it: ${reason}`,
    };
  const advice =
    rivalsIn(reason).length > 0 ? '.\nSet forceConflicts on the release to overwrite it.' : '';
  return { fails: true, ref, reason: reason + advice };
}

function rivalsIn(reason: string): string[] {
  return [...reason.matchAll(/conflicts? with "([^"]*)"/g)].map(([, name = '']) => name);
}

function otherOwnerOf({ metadata }: KubeObject, { target }: ClusterView): string | undefined {
  const [name, namespace] = [ownerName, ownerNamespace].map((key) =>
    textAt(metadata, 'annotations', key),
  );
  if (name && (name !== target.name || namespace !== target.namespace))
    return `the release ${name} in ${namespace}`;
  return name && metadata.labels?.[managedBy] === 'Helm' ? undefined : 'no release';
}
