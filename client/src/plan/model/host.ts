// What plans and runs need from the editor, as an interface that tests can supply.
import type { Deployment, Release } from '../../../../common/src/protocol';
import type { Clusters } from '../../cluster/clusters';
import type { ObjectRef } from '../../cluster/model/objects';
import type { ClusterSettings, Target } from '../../cluster/model/types';
import type { Programs } from '../../programs/command';

/** The settings that hold a run back. */
export interface Guards {
  readOnly: boolean;
  /** A name is protected if it has one of these words. `*` stands for any text. */
  protectedEnvironments: string[];
  protectedContexts: string[];
  /** Selectors for the releases that nothing may uninstall. */
  neverDestroy: string[];
  /** Contexts that hooks and templates may use although no release of the plan is in them. */
  extraContexts: string[];
}

/** By entry file and environment, then by the context as the state gives it: the server last used. */
export type KnownServers = Record<string, [declaredContext: string, server: string][]>;

/** Where a release was uninstalled from. It stays true when the files no longer declare the release. */
export interface Origin {
  entry: string;
  environment: string;
  /** The releases that it needed then, directly or not. */
  needs: Target[];
}

/** The objects that an uninstalled release was last seen to have. They may have gone since. */
export interface Remains {
  target: Target;
  objects: ObjectRef[];
  origin?: Origin;
}

/** What planning and running need from outside. Each function gives the answer of the moment. */
export interface RunHost {
  clusters: Clusters;
  programs(): Programs;
  guards(): Guards;
  knownServers: { get(): KnownServers; set(value: KnownServers): Promise<void> };
  /** The chart version that the last preview of a release rendered, if that preview still holds. */
  previewedVersion(deployment: Deployment, release: Release): string | undefined;
  remains(): Remains[];
  load(entry: string, environment: string): Promise<Deployment>;
  /** How long to wait for a destroyed release's objects to go, in seconds. */
  verifyTimeout(): number;
  /** What the keeper needs to reach the same clusters. */
  clusterSettings(): ClusterSettings;
  /** The path of the bundled keeper.entry.ts. */
  keeperScript: string;
  /** There is no gate on Windows. */
  hasGate: boolean;
  /** A folder of the extension's own, for the files of runs. */
  storageFolder: string;
}
