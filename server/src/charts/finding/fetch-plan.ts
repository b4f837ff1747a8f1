// Works out what there is to fetch for some releases, and from where. Others carry the plan out.
import {
  hostOf,
  isInRegistry,
  type ChartSource,
  type FetchPlan,
  type WantedChart,
} from '../../../../common/src/chart-protocol';
import { cached, distinctBy } from '../../../../common/src/collections';
import { selectReleases, type Load, type LoadedRelease, type State } from '../../state';
import { replacePlaceholders } from '../../template';
import { nativePath } from '../../text/paths';
import { ChartError, UnknownChart } from '../model/chart';
import { accessOf, withOptionsOf } from './access';
import type { ChartFinder } from './find';
import { addressOf, withoutLogin } from './wanted';

export interface ReleaseInLoad {
  readonly load: Load;
  readonly state: State;
  readonly release: LoadedRelease;
}

export interface FetchRequest {
  /** Every load of the workspace, since two may give one name to different repositories. */
  readonly loads: readonly Load[];
  readonly releases: readonly ReleaseInLoad[];
  /** They take the place of each release's own version. */
  readonly versions?: readonly string[];
  /** Also adds the repositories that these releases do not use, as a sync does. */
  readonly addsAll?: boolean;
}

/** The releases that a sync with these selectors installs, or may install. */
export function releasesToInstall(load: Load, selectors: readonly string[] = []): ReleaseInLoad[] {
  const { reached, undecided } = selectReleases(load, selectors);
  const wanted = new Set([...reached, ...undecided]);
  return load.visits.flatMap(({ state }) =>
    state.releases.flatMap((release) =>
      wanted.has(release) && release.installed ? { load, state, release } : [],
    ),
  );
}

export function planFetch(finder: ChartFinder, request: FetchRequest): FetchPlan {
  const { loads, releases, versions, addsAll } = request;
  const sources = new Sources(finder, loads);
  const leftOut: FetchPlan['leftOut'] = [];
  for (const subject of releases) {
    const { load, state, release } = subject;
    try {
      const own = versions && finder.wantedBy(load, state, release, '');
      if (own) sources.of(own, subject);
      else if (versions) throw new UnknownChart('it is a local chart');
      const charts = versions
        ? versions.flatMap((version) => finder.wantedBy(load, state, release, version) ?? [])
        : finder.remoteChartsOf(load, state, release);
      for (const wanted of charts)
        sources.of(wanted, subject).charts.push({ wanted, location: finder.locate(wanted) });
      // A registry has no index, so its newest chart is all that can tell of newer versions.
      const newest = finder.wantedBy(load, state, release, '');
      if (newest && isInRegistry(newest) && !versions?.length) {
        const probe = { wanted: newest, location: finder.locate(newest), isProbe: true };
        sources.of(newest, subject).charts.push(probe);
      }
    } catch (error) {
      if (!(error instanceof ChartError || error instanceof UnknownChart)) throw error;
      const reason = error instanceof ChartError ? 'Helm cannot load its chart' : error.message;
      leftOut.push({ release: release.id, reason: replacePlaceholders(reason) });
    }
  }
  if (addsAll) sources.addDeclared();
  return {
    repositories: nativePath(finder.folders.repositories),
    repositoryCache: nativePath(finder.folders.repositoryCache),
    sources: sources.all(),
    leftOut: distinctBy(leftOut, (one) => JSON.stringify(one)),
  };
}

interface Declared extends Pick<ChartSource, 'alias' | 'access' | 'loginAdvice'> {
  readonly url: string;
  readonly load: Load;
}

/** Gives one source for each repository, however many states and environments declare it. */
class Sources {
  private readonly declared: readonly Declared[];
  private readonly sources = new Map<string, ChartSource>();

  constructor(
    private readonly finder: ChartFinder,
    loads: readonly Load[],
  ) {
    this.declared = loads.flatMap((load) =>
      load.visits.flatMap(({ state }) =>
        state.repositories.flatMap((one) => {
          const { name, url } = one;
          if (state.skipped || !name?.value || name.unknown || !url?.value || url.unknown)
            return [];
          return { load, alias: name.value, url: addressOf(one), ...accessOf(load, state, one) };
        }),
      ),
    );
  }

  of(wanted: WantedChart, subject: ReleaseInLoad): ChartSource {
    if (isInRegistry(wanted)) return this.registry(wanted, subject);
    const source = this.repository(wanted);
    if (wanted.url === undefined && !source.isListed) {
      this.sources.delete(wanted.alias);
      throw new UnknownChart(`neither a state file nor Helm knows the repository ${wanted.alias}`);
    }
    source.access = withOptionsOf(subject.state, subject.release, source.access);
    return source;
  }

  addDeclared(): void {
    for (const one of this.declared) if (!isInRegistry(one)) this.repository(one);
  }

  all(): ChartSource[] {
    return [...this.sources.values()].map((source) => ({
      ...source,
      charts: distinctBy(
        source.charts.toSorted((a, b) => Number(!!a.isProbe) - Number(!!b.isProbe)),
        ({ wanted, location }) =>
          JSON.stringify([wanted.name, wanted.version, 'download' in location]),
      ),
    }));
  }

  private repository(wanted: Pick<WantedChart, 'url' | 'alias'>): ChartSource {
    const { repositories } = this.finder;
    const { url } = wanted;
    return cached(this.sources, url ?? wanted.alias, () => {
      const declarations = this.declared.filter((one) => one.url === url);
      const best = declarations.find(({ access }) => access.login) ?? declarations[0];
      const alias = declarations.some((one) => one.alias === wanted.alias)
        ? wanted.alias
        : (best?.alias ?? wanted.alias);
      const indexName = repositories.indexNameOf({ url, alias });
      return {
        url,
        alias,
        access: best?.access ?? {},
        loginAdvice: best?.loginAdvice,
        indexName,
        isListed: repositories.addresses().has(indexName),
        addAs: best && this.mayAdd(alias, best.url) ? alias : undefined,
        isFamiliar: repositories.hasIndex({ url, alias }),
        charts: [],
      };
    });
  }

  /** Where environments give one name to two addresses, Helm's list stays with the one that it has. */
  private mayAdd(alias: string, url: string): boolean {
    const present = this.finder.repositories.addresses().get(alias);
    if (present !== undefined && this.declared.some((one) => one.url === present)) return false;
    const first = this.declared.find((one) => one.alias === alias && !isInRegistry(one));
    // A login within the address would stand on Helm's command line.
    return first?.url === url && !/\/\/[^/]*@/.test(url);
  }

  /** A login is for a whole host, so it also serves a chart that is named by its address. */
  private registry({ url, alias }: WantedChart, { load, state, release }: ReleaseInLoad) {
    const onHost = this.declared.filter(
      (one) => one.load === load && isInRegistry(one) && hostOf(one.url) === hostOf(url),
    );
    const best =
      onHost.find((one) => one.url === url && one.access.login) ??
      onHost.find((one) => one.url === url) ??
      onHost[0];
    const login = best?.access.login ?? onHost.find((one) => one.access.login)?.access.login;
    const access = withOptionsOf(state, release, { ...best?.access, login });
    return cached(this.sources, JSON.stringify([url, access]), () => ({
      // Helm takes no login from a registry's address, which stands on its command line.
      url: url && withoutLogin(url),
      alias,
      access,
      loginAdvice: best?.loginAdvice,
      indexName: '',
      isListed: false,
      isFamiliar: this.finder.registries.isFamiliar(url),
      charts: [],
    }));
  }
}
