// The vocabulary of planning: what the user asked for, and the steps that will do it.
import type { Deployment, Release, StateFile } from '../../../../common/src/protocol';
import type { RecordSummary } from '../../cluster/model/releases';
import type { Target } from '../../cluster/model/types';
import type { FieldConflict } from './conflicts';

/** What the user asked for. A plan is made from it again whenever the old one may be out of date. */
export type Intent = { entry: string; environment: string; options: RunOptions } & (
  | { operation: ReleaseVerb; keys: string[] }
  /** `lockPaths` are where lock files may be written. `otherEnvironments` read one of them too. */
  | { operation: 'deps'; otherEnvironments: string[]; lockPaths: string[] }
  | { operation: 'uninstall' | 'rollback' | 'recover'; orders: ReleaseOrder[] }
);

/** helmfile's commands that act on chosen releases. */
export const releaseVerbs = ['sync', 'destroy', 'apply', 'test'] as const;
export type ReleaseVerb = (typeof releaseVerbs)[number];

export type Operation = Intent['operation'];

export const cascades = ['background', 'foreground', 'orphan'] as const;

export interface RunOptions {
  /** How many releases may be changed at once, or 0 for no limit. */
  concurrency: number;
  includeNeeds: boolean;
  wait: boolean;
  /** In seconds; 0 leaves it to the state. */
  timeout: number;
  /** Empty leaves it to the state. */
  cascade: (typeof cascades)[number] | '';
  skipDeps: boolean;
  /** Extra arguments for `helmfile sync`, which an apply gets too, and for `helmfile destroy`. */
  args: { sync: string[]; destroy: string[] };
}

/** Moves to make on one release, in order. It need not be declared. */
export interface ReleaseOrder {
  target: Target;
  moves: Move[];
  /** Set where the moves are right for this record only. */
  from?: RecordSummary;
}

/** With `takesBack`, Helm overwrites the fields that other managers own. These are the known ones. */
export type Move =
  | { kind: 'sync'; takesBack?: FieldConflict[] }
  | { kind: 'roll-back'; revision: number; takesBack?: FieldConflict[] }
  | { kind: 'uninstall'; hooks: boolean }
  | { kind: 'mark-failed' | 'forget' };

/** A release's newest record. With neither field set, it is not installed. */
export interface Observation {
  record?: RecordSummary;
  /** Why the cluster did not say. */
  problem?: string;
  /** Set where the server gave no answer at all. */
  unreachable?: boolean;
}

/** A release that a plan speaks of. */
export interface Subject {
  /** The `targetKey` of its target, which tells it from every other release in any cluster. */
  id: string;
  target: Target;
  /** Unset if no file declares it. */
  release?: Release;
  seen: Observation;
  /** Set where the state leaves the chart's version open, and a preview showed this one. No other is deployed. */
  previewedVersion?: string;
}

/** What the cluster must show for a step to have succeeded. */
export type Goal = 'deployed' | 'tested' | 'gone' | 'marked-failed' | 'forgotten';

export interface Change {
  subject: Subject;
  goal: Goal;
}

/** The file and selectors that make helmfile act on certain releases. */
export interface Address {
  /** Set where a file below the entry is run by itself, since the entry would reach too far. */
  state?: StateFile;
  selectors: string[];
  /** What helmfile will act on. */
  reached: Release[];
}

export type StepAction =
  | { kind: 'helmfile'; verb: ReleaseVerb | 'deps'; address: Address; flags: string[] }
  | { kind: 'helm'; verb: 'uninstall'; hooks: boolean; cascade: string; args: string[] }
  | { kind: 'helm'; verb: 'rollback'; revision: number; args: string[] }
  | { kind: 'mark-failed' | 'forget' };

/** One process, or one write to Helm's records, with the releases that it changes. */
export interface Step {
  action: StepAction;
  changes: Change[];
  /** Steps that must have succeeded first. */
  needs: Step[];
  /** Steps that must have ended first, however they did. */
  after: Step[];
}

export interface Plan {
  intent: Intent;
  deployment: Deployment;
  /** The kubeconfig's current context when the plan was made. The run is held to it. */
  context: string;
  /** By context, the namespace that Helm and kubectl took by default then. The run is held to it too. */
  defaultNamespaces: Record<string, string>;
  /** Every step comes after those that it waits for. */
  steps: Step[];
  /** The releases that the plan changes, in the order in which they are first changed. `deps` has none. */
  subjects: Subject[];
  /** Installed releases that need one which is uninstalled, and that stay. */
  dependents: Subject[];
  /** Sentences for the confirmation: how the run is arranged, and what is left out. */
  notes: string[];
}

/** Says why there is no plan. `options` tell the editor which buttons can help. */
export class PlanRefusal extends Error {
  constructor(
    message: string,
    readonly options: {
      /** With these added, the request could be planned. */
      include?: Release[];
      /** These must be recovered first. */
      stuck?: Subject[];
      /** The setting that forbids it, without the extension's prefix. */
      setting?: string;
      /** An apply was asked of a Helm that has no helm-diff. */
      lacksDiff?: boolean;
    } = {},
  ) {
    super(message);
  }
}

/** Whether it installs and upgrades releases, and uninstalls those with `installed: false`. */
export function isSyncing(verb: Operation): verb is 'sync' | 'apply' {
  return verb === 'sync' || verb === 'apply';
}

/** Whether one helmfile process works through all the step's releases, at a concurrency of its own. */
export function pacesItself({ action }: Step): boolean {
  return action.kind === 'helmfile' && action.verb !== 'destroy';
}

export function isRemoval(goal: Goal): boolean {
  return goal === 'gone' || goal === 'forgotten';
}

/** The fields that these moves take back from other managers. */
export function takenBackBy(moves: Move[]): FieldConflict[] {
  return moves.flatMap((move) => ('takesBack' in move && move.takesBack) || []);
}

export function changesOf({ steps }: Pick<Plan, 'steps'>): Change[] {
  return steps.flatMap(({ changes }) => changes);
}

/** `namespace/name`, as every message names a release. */
export function nameOf({ target }: { target: Target }): string {
  return `${target.namespace}/${target.name}`;
}
