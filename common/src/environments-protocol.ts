// The custom messages about how environments differ.
import type { ChartTarget, PlacedEdit } from './chart-protocol';

/** What Helm would be given for a release. Nothing in it is masked. */
export interface GivenValues {
  json: string;
  /** Some values are unknown or could not be read, so those of two environments may differ unseen. */
  isPartial: boolean;
}

/** How to give a release the chart version that it has in another environment. */
export type VersionTransfer =
  /** `reason` is a sentence. */
  | { kind: 'impossible'; reason: string }
  | { kind: 'same'; version: string }
  | {
      kind: 'edit';
      version: string;
      edit: PlacedEdit;
      /** The other releases that the edit moves, each with its environment. Then the place is shared. */
      others: string[];
      /** After the edit, the lock file has no version that fits. */
      outdatesLock: boolean;
    };

/** Client to server: each method's parameters and result. */
export interface EnvironmentRequests {
  /** Those that can be picked, without a `default` that the workspace does not use. In no set order. */
  'helmfile/usedEnvironments': [params: { entry: string }, result: string[]];
  'helmfile/givenValues': [params: ChartTarget, result: GivenValues];
  /** Where the lock files of this environment may be, whether or not a file is there. */
  'helmfile/lockPaths': [params: Omit<ChartTarget, 'release'>, result: string[]];
  /** It edits nothing. */
  'helmfile/versionTransfer': [
    params: { from: ChartTarget; to: ChartTarget },
    result: VersionTransfer,
  ];
}
