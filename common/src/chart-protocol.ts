// The custom messages about fetching charts and about their versions. `protocol.ts` has the others.
import type { Place } from './places';

/** A chart in a repository or a registry, as a release or a Chart.yaml asks for it. */
export interface WantedChart {
  /** It starts with `oci://` for a registry, and is unset where only Helm knows the alias. */
  url?: string | undefined;
  /** What messages call the repository. It holds no password. */
  alias: string;
  name: string;
  /** A version or a range, and empty for the newest. In a registry, `@sha256:…` may end it. */
  version: string;
  /** The folder in which helmfile unpacks the versions of a chart from a registry. */
  unpackedIn?: string | undefined;
}

export function isInRegistry({ url }: Pick<WantedChart, 'url'>): boolean {
  return url?.startsWith('oci://') === true;
}

/** The host and port of a registry, which is what one logs in to. */
export function hostOf(url: string | undefined): string {
  return url?.split('/')[2] ?? '';
}

/** Where a wanted chart lies, or why it does not. A `reason` is a clause that can follow "since". */
export type ChartLocation =
  /** It has a `download` where another archive may have taken its place, as for a range in a registry. */
  | { kind: 'cached'; path: string; download?: Download }
  | { kind: 'absent'; reason: string; download: Download }
  | { kind: 'no-index' | 'unknown-chart' | 'unknown-version'; reason: string };

/** What to ask Helm for, and where the server will look for it. */
export interface Download {
  version: string;
  path: string;
  /** The place in Helm 4's own cache, which is for an archive that really has this digest. */
  shared?: { digest: string; path: string } | undefined;
}

/** How a state says to reach a repository. Never show or store it. Paths are absolute. */
export interface Access {
  login?: { username: string; password: string } | undefined;
  caFile?: string | undefined;
  certFile?: string | undefined;
  keyFile?: string | undefined;
  registryConfig?: string | undefined;
  passCredentials?: boolean;
  skipTlsVerify?: boolean;
  plainHttp?: boolean;
}

/** A repository or a registry, with the charts that are wanted from it. */
export interface ChartSource extends Pick<WantedChart, 'url' | 'alias'> {
  access: Access;
  /** What to try if it refuses, where the state has a login that only helmfile can tell. */
  loginAdvice?: string | undefined;
  /** The name under which the server looks for a repository's index. */
  indexName: string;
  /** Whether Helm's repositories.yaml has it, under that name. */
  isListed: boolean;
  /** The name to add it under, as a sync would. */
  addAs?: string | undefined;
  /** Whether anything has been fetched from it before. */
  isFamiliar: boolean;
  charts: PlannedChart[];
}

export interface PlannedChart {
  wanted: WantedChart;
  location: ChartLocation;
  /** Set where it is fetched only to learn a registry's newest version. */
  isProbe?: boolean;
}

export interface FetchPlan {
  /** Helm's repositories.yaml, and the folder of its indexes. */
  repositories: string;
  repositoryCache: string;
  sources: ChartSource[];
  /** The releases whose charts cannot be fetched. A `reason` can follow "since". */
  leftOut: { release: string; reason: string }[];
}

/** One release in one environment. */
export interface ChartTarget {
  entry: string;
  environment: string;
  /** The release's key. */
  release: string;
}

export interface ChartVersion {
  version: string;
  appVersion?: string;
}

/** What another version of its chart would do to a release. Nothing in it is masked. */
export interface ChartUpgrade {
  chart: string;
  /** Absent where the present version is not at hand. */
  before?: UpgradeSide | undefined;
  after: UpgradeSide;
  /** The user's keys that lose their effect. Absent where that cannot be told. */
  lost?: { key: string; place?: string | undefined; meant?: string | undefined }[] | undefined;
  changesCrds: boolean;
  /** Absent where no text sets the version, and where only the lock file has to change. */
  edit?: PlacedEdit | undefined;
  isLocked: boolean;
  lockEdit?: PlacedEdit | undefined;
  /** The other releases that those edits move, each with its environment. */
  others: string[];
  /** What must be masked wherever it stands. Never store them. */
  secrets: string[];
}

export interface UpgradeSide {
  version: string;
  /** JSON of the user's values over the chart's defaults. */
  values: string;
  manifests?: string[];
  /** The keys of the release that change its objects, and that were not applied. */
  unapplied?: string[];
  /** Sentences that say why there are no manifests. */
  problem?: string;
}

export interface PlacedEdit extends Place {
  text: string;
}

/** Client to server: each method's parameters and result. */
export interface ChartRequests {
  /** For every release in every environment, or for other versions of one release's chart. */
  'helmfile/fetchPlan': [
    params: { only?: ChartTarget & { versions: string[] } },
    result: FetchPlan,
  ];
  /** Looks at the disk again first, so it also tells the server that something was fetched. */
  'helmfile/locateCharts': [params: { charts: WantedChart[] }, result: ChartLocation[]];
  /** The version must have been fetched. */
  'helmfile/upgrade': [params: ChartTarget & { version: string }, result: ChartUpgrade];
  /** Newest first. */
  'helmfile/chartVersions': [params: ChartTarget, result: ChartVersion[]];
  /** The newest version of each release's chart that has a newer one, by the release's key. */
  'helmfile/newerVersions': [
    params: Omit<ChartTarget, 'release'>,
    result: [release: string, version: string][],
  ];
}
