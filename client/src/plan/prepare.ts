import { stat } from 'node:fs/promises';
import type { Deployment, Release } from '../../../common/src/protocol';
import type { Programs } from '../programs/command';
import { refuseReadOnly } from './guards/guards';
import type { RunHost } from './model/host';
import { observe } from './model/observe';
import type { Intent, Plan } from './model/plan';
import { Needs } from './steps/needs';
import { makePlan } from './steps/planner';

/** A plan, with what it was made from. */
export interface PreparedPlan {
  plan: Plan;
  programs: Programs;
  /** Differs once the cluster, a file, a revision or a setting that the plan rests on does. */
  signature: string;
}

/** Reads the files, the kubeconfig and the cluster as they are now, and plans on them. */
export async function prepare(host: RunHost, intent: Intent): Promise<PreparedPlan> {
  const { clusters } = host;
  const guards = host.guards();
  refuseReadOnly(guards);
  const programs = host.programs();
  const deployment = await host.load(intent.entry, intent.environment);
  clusters.reload();
  const context = clusters.kubeconfig().currentContext;
  const targets = new Map(deployment.releases.map((one) => [one.key, clusters.resolve(one)]));
  const concerned = [
    ...('orders' in intent ? intent.orders.map(({ target }) => target) : []),
    ...relatedReleases(intent, deployment).flatMap(({ key }) => targets.get(key)?.target ?? []),
  ];
  const [observed, stamps] = await Promise.all([
    observe(clusters, concerned),
    stampsOf(deployment),
  ]);
  const plan = makePlan(intent, { deployment, context, guards, targets, observe: observed });
  const signature = JSON.stringify([
    [deployment.fingerprint, deployment.options, stamps, programs, guards],
    plan.subjects.map(({ id, seen: { record } }) => [id, record?.uid, record?.status]),
    plan.dependents.map(({ id }) => id),
  ]);
  return { plan, programs, signature };
}

/** Those whose status the plan may show: the chosen ones, and what they need or are needed by. */
function relatedReleases(intent: Intent, deployment: Deployment): Release[] {
  const keys = new Set('keys' in intent ? intent.keys : []);
  const names = new Set('orders' in intent ? intent.orders.map(({ target }) => target.name) : []);
  const chosen = deployment.releases.filter(({ key, name }) => keys.has(key) || names.has(name));
  const removed = chosen.filter(({ installed }) => intent.operation !== 'sync' || !installed);
  const needs = new Needs(deployment);
  const needed = intent.options.includeNeeds ? needs.of(chosen) : [];
  return [...new Set([...chosen, ...needed, ...needs.dependents(removed)])];
}

/** helmfile reads the disk, of whose changes the server hears a moment later. */
function stampsOf({ inputs }: Deployment): Promise<unknown[]> {
  return Promise.all(
    inputs.map(async (path) => {
      const stats = await stat(path).catch(() => undefined);
      return stats?.isFile() ? [stats.mtimeMs, stats.size] : undefined;
    }),
  );
}
