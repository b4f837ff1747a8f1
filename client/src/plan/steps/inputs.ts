// What a plan is made from, and how a declared release becomes a subject of the plan.
import { distinctBy } from '../../../../common/src/collections';
import type {
  Deployment,
  Release,
  StateFile,
  UnknownReason,
} from '../../../../common/src/protocol';
import { targetKey, type ResolvedTarget, type Target } from '../../cluster/model/types';
import type { Guards } from '../model/host';
import { PlanRefusal, type Observation, type Subject } from '../model/plan';
import { leavesVersionOpen } from '../model/versions';

/** All that a plan depends on, read beforehand so that planning itself is pure. */
export interface PlanInputs {
  deployment: Deployment;
  /** The kubeconfig's current context. */
  context: string;
  /** The namespace of a release that names none. */
  defaultNamespaceOf(context: string): string;
  guards: Guards;
  /** By release key. */
  targets: ReadonlyMap<string, ResolvedTarget>;
  observe(target: Target): Observation;
  /** The Helm program for the releases of a state file. */
  helmOf(state: StateFile): string;
  /** The chart version that the release's last preview rendered. */
  previewedVersion(release: Release): string | undefined;
}

type Declared = Subject & { release: Release };

/** The first unknown that leaves open whether, where or in which order a release is deployed. */
export function decisiveUnknown({ unknown }: Release) {
  return unknown.find(({ field }) => field !== 'chart' && field !== 'version');
}

export function subjectOf(inputs: PlanInputs, release: Release): Declared {
  const unknown = decisiveUnknown(release);
  if (unknown) throw unresolved(`The ${unknown.field} of ${release.id} is not`, unknown);
  const { target, problem } = inputs.targets.get(release.key) ?? {};
  if (!target) throw new PlanRefusal(`There is no cluster for ${release.id}. ${problem}`);
  return { id: targetKey(target), target, release, seen: inputs.observe(target) };
}

/** The subject of a sync, which is held to the previewed version where the files leave that open. */
export function syncedSubjectOf(inputs: PlanInputs, release: Release): Declared {
  const subject = subjectOf(inputs, release);
  const previewedVersion =
    release.installed && leavesVersionOpen(release) && inputs.previewedVersion(release);
  return previewedVersion ? { ...subject, previewedVersion } : subject;
}

export const noLongerDeclared = 'A chosen release is no longer declared. Choose again.';

/** Why nothing can be run on this deployment, if helmfile would refuse to load it. */
export function loadFailureOf({ failures: [failure] }: Deployment): string | undefined {
  return (
    failure &&
    `This state does not load, unless "Resolve with helmfile" finds otherwise. Fix it first: ${failure.message}`
  );
}

export function unresolved(what: string, { reason }: UnknownReason): PlanRefusal {
  return new PlanRefusal(`${what} known until you choose "Resolve with helmfile". ${reason}`);
}

/** Undefined where the kubeconfig has no place for the release. */
export function idOf(inputs: PlanInputs, release: Release): string | undefined {
  const target = inputs.targets.get(release.key)?.target;
  return target && targetKey(target);
}

/** Two files can declare one release. It is still one subject. */
export function distinctSubjects<S extends Subject>(subjects: S[]): S[] {
  return distinctBy(subjects, ({ id }) => id);
}
