// Gathers what a plan depends on, makes the plan, and asks the guards about it.
import { stat } from 'node:fs/promises';
import type { Deployment, Release } from '../../../common/src/protocol';
import { helmProgram, type Programs } from '../programs/command';
import { refuseWithoutDiff } from './guards/diff-plugin';
import { protectedNames, refuseReadOnly } from './guards/guards';
import { hazardsOf } from './guards/hazards';
import { serverWarnings } from './guards/known-servers';
import type { RunHost } from './model/host';
import { Needs } from './model/needs';
import { observe } from './model/observe';
import { isSyncing, type Intent, type Plan } from './model/plan';
import { recordedVersions, type RecordedVersions } from './model/versions';
import { refuseUnfitCommands } from './step-commands';
import { planLockUpdate, sharedLockWarnings } from './steps/locks';
import { makePlan } from './steps/planner';
import { takeBackWarnings } from './wording/cautions';
import { hookWarnings } from './wording/hooks';

/** A plan, with what it was made from and what the guards say of it. */
export interface PreparedPlan {
  plan: Plan;
  programs: Programs;
  /** What the user must be shown: a changed server, hooks in the wrong context, and what is overwritten or deleted along the way. */
  warnings: string[];
  /** The protected environment or contexts, whose names the user must type. */
  namesToType: string[];
  /** Differs once the cluster, a file, a revision or a setting that the plan rests on does. */
  signature: string;
  /** By subject id, for the confirmation. */
  versions?: Record<string, RecordedVersions>;
}

/** A plan that the user has accepted. A run starts only from one of these. */
export interface ConfirmedPlan extends PreparedPlan {
  typedNames: string[];
}

/** Reads the files, the kubeconfig and the cluster as they are now, and plans on them. */
export async function prepare(host: RunHost, intent: Intent): Promise<PreparedPlan> {
  const prepared = await guardedPlan(host, intent);
  if (intent.operation === 'apply') await refuseWithoutDiff(prepared.plan, prepared.programs);
  return { ...prepared, versions: await recordedVersions(host.clusters, prepared.plan) };
}

/** A record's chart never changes, so a second look at a plan does without the versions. */
async function guardedPlan(host: RunHost, intent: Intent): Promise<PreparedPlan> {
  if (intent.operation === 'deps') return lockUpdate(host, intent, intent.otherEnvironments);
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
  const defaultNamespaceOf = (kubeContext: string) =>
    clusters.resolve({ kubeContext, namespace: '', name: '' }).target?.namespace ?? 'default';
  const plan = makePlan(intent, {
    deployment,
    context,
    defaultNamespaceOf,
    guards,
    targets,
    observe: observed,
    helmOf: (state) => helmProgram(programs, deployment.helmfileVersion, state),
    previewedVersion: (release) => host.previewedVersion(deployment, release),
  });
  refuseUnfitCommands({ plan, programs });
  const signature = JSON.stringify([
    [deployment.fingerprint, deployment.options, stamps, programs, guards, plan.defaultNamespaces],
    plan.subjects.map(({ id, seen: { record } }) => [id, record?.uid, record?.status]),
    plan.subjects.map(({ previewedVersion }) => previewedVersion),
    plan.dependents.map(({ id }) => id),
  ]);
  const warnings = [
    ...serverWarnings(host.knownServers.get(), plan),
    ...hookWarnings(plan),
    ...takeBackWarnings(plan),
    ...(await hazardsOf(host, plan)),
  ];
  const changed = plan.subjects.map(({ target }) => target);
  const namesToType = protectedNames(intent.environment, changed, guards);
  return { plan, programs, warnings, namesToType, signature };
}

/** It changes no cluster, so it asks none, and neither read-only mode nor a protected name holds it back. */
async function lockUpdate(host: RunHost, intent: Intent, others: string[]): Promise<PreparedPlan> {
  const programs = host.programs();
  const deployment = await host.load(intent.entry, intent.environment);
  const plan = planLockUpdate(intent, deployment);
  refuseUnfitCommands({ plan, programs });
  const { fingerprint, options } = deployment;
  const facts = [fingerprint, options, await stampsOf(deployment), programs, host.guards()];
  const sharing = await Promise.all(others.map((other) => host.load(intent.entry, other)));
  const warnings = sharedLockWarnings(deployment, sharing);
  return { plan, programs, warnings, namesToType: [], signature: JSON.stringify(facts) };
}

/** Whether planning again gives the same plan, and no warning that the user has not seen. */
export async function isStillCurrent(host: RunHost, confirmed: PreparedPlan): Promise<boolean> {
  const now = await guardedPlan(host, confirmed.plan.intent).catch(() => undefined);
  return (
    now?.signature === confirmed.signature &&
    now.warnings.every((warning) => confirmed.warnings.includes(warning))
  );
}

/** The releases whose status the plan may show: the chosen ones, and what they need or are needed by. */
function relatedReleases(intent: Intent, deployment: Deployment): Release[] {
  const keys = new Set('keys' in intent ? intent.keys : []);
  const names = new Set('orders' in intent ? intent.orders.map(({ target }) => target.name) : []);
  const chosen = deployment.releases.filter(({ key, name }) => keys.has(key) || names.has(name));
  if (intent.operation === 'test') return chosen;
  const removed = chosen.filter(({ installed }) => !isSyncing(intent.operation) || !installed);
  const needs = new Needs(deployment);
  const needed = intent.options.includeNeeds ? needs.of(chosen) : [];
  return [...new Set([...chosen, ...needed, ...needs.dependents(removed)])];
}

/** The files' times and sizes. helmfile reads the disk, and the server hears of a change there a moment late. */
function stampsOf({ inputs }: Deployment): Promise<unknown[]> {
  return Promise.all(
    inputs.map(async (path) => {
      const stats = await stat(path).catch(() => undefined);
      return stats?.isFile() ? [stats.mtimeMs, stats.size] : undefined;
    }),
  );
}
