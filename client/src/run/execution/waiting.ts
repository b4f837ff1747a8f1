// Finds out what a quiet Helm is waiting for in the cluster.
import { listed } from '../../../../common/src/wording';
import type { Clusters } from '../../cluster/clusters';
import type { KubeObject } from '../../cluster/model/objects';
import { isStuck, type ReleasePayload } from '../../cluster/model/releases';
import type { Target } from '../../cluster/model/types';
import { healthOf } from '../../cluster/objects/health/health';
import { nameOf, type Subject } from '../../plan/model/plan';
import type { RunContext } from './context';

/** A release that has been quiet for this long is asked after, in milliseconds. */
const quietAfter = 5000;
const lookEvery = 2000;

/**
 * Keeps saying what a release is waiting for, until the function that this returns is called.
 * `subjectOf` gives the release whose row should say it, if one should.
 */
export function reportWhileQuiet(
  context: RunContext,
  subjectOf: () => Subject | undefined,
  awaitedBy: () => Promise<string>,
): () => void {
  let isStopped = false;
  const look = async () => {
    const subject = subjectOf();
    const awaited = subject && (await awaitedBy().catch(() => 'the cluster'));
    if (isStopped) return;
    setTimeout(() => void look(), lookEvery).unref();
    if (!subject || subject !== subjectOf()) return;
    const progress = context.status.progressOf(subject);
    const detail = progress.phase === 'waiting' ? `for ${awaited}` : `waiting for ${awaited}`;
    if (progress.detail === detail) return;
    context.report(subject, { ...progress, detail, isHeldUp: true });
    context.print([subject], `… ${nameOf(subject)} is waiting for ${awaited}`);
  };
  setTimeout(() => isStopped || void look(), quietAfter).unref();
  return () => (isStopped = true);
}

/** What Helm is waiting on in the cluster, such as a hook's Job. Undefined if nothing shows. */
export async function waitingOn(clusters: Clusters, target: Target): Promise<string | undefined> {
  const record = await clusters.records.read(target);
  if (!record?.payload) return undefined;
  // A test runs while the record's status stays as it was.
  const hooks = record.payload.hooks.filter(
    ({ events }) => isStuck(record.status) || events.includes('test'),
  );
  const hook = await runningHook(clusters, target, { ...record.payload, hooks });
  if (hook || !isStuck(record.status)) return hook;

  const live = await liveObjects(clusters, target, record.payload.manifest);
  if (record.status === 'uninstalling') {
    return live.length > 0 ? `${listed(live.map(objectName), 3)} to be deleted` : undefined;
  }
  // Helm 4 waits for a paused Deployment too, but what is unready is the likelier cause.
  const unready = live.filter(isUnready);
  const [first, ...others] = unready.length > 0 ? unready : live.filter(isPaused);
  if (!first) return undefined;
  const more = others.length > 0 ? `, and ${others.length} more` : '';
  return `${await describe(clusters, target, first)}${more}`;
}

/** Helm records a hook as running before it starts it, and it stays so if Helm is killed. */
export async function runningHook(clusters: Clusters, target: Target, { hooks }: ReleasePayload) {
  const running = hooks.filter(({ lastRun }) => lastRun.phase === 'Running');
  for (const hook of running) {
    const [object] = await liveObjects(clusters, target, hook.manifest);
    if (!object || healthOf(object).state !== 'progressing') continue;
    return `the ${hook.events.join(', ')} hook ${await describe(clusters, target, object)}`;
  }
  return undefined;
}

async function liveObjects({ objects }: Clusters, target: Target, manifest: string) {
  const declared = await objects.ofManifest(target, manifest);
  const found = await Promise.all(declared.map(({ ref }) => objects.find(target, ref)));
  return found.flatMap((presence) => (presence.kind === 'present' ? presence.object : []));
}

/** A workload's own status rarely says why, so that of one of its Pods is given. */
async function describe({ objects }: Clusters, target: Target, object: KubeObject) {
  const owned = await objects.owned(target, [object]);
  const pod = owned.objects.find((one) => one.kind === 'Pod' && isUnready(one));
  const { summary, detail } = healthOf(pod ?? object);
  const state = [pod && objectName(pod), summary, detail].filter(Boolean).join(': ');
  return `${objectName(object)} (${state})`;
}

function isUnready(object: KubeObject): boolean {
  return ['progressing', 'unhealthy'].includes(healthOf(object).state);
}

function isPaused(object: KubeObject): boolean {
  return object.kind === 'Deployment' && healthOf(object).state === 'suspended';
}

function objectName({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.name}`;
}
