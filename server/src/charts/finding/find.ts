// Finds and loads the chart that helmfile would give Helm for a release. Nothing is fetched.
import {
  isInRegistry,
  type ChartLocation,
  type ChartVersion,
  type WantedChart,
} from '../../../../common/src/chart-protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { localChart, type Load, type LoadedRelease, type State } from '../../state';
import { folderOf, resolvePath } from '../../text/paths';
import { loadChart } from '../loading/load';
import {
  ChartError,
  UnbuiltDependency,
  UnknownChart,
  type Chart,
  type ChartFile,
  type ChartFiles,
} from '../model/chart';
import { FileCache } from './file-cache';
import type { HelmFolders } from './helm-folders';
import { Registries } from './registries';
import { Repositories } from './repositories';
import { chosenFrom, isExact } from './versions';
import { wantedByRelease, wantedDependency } from './wanted';

/** It gives the same object for a chart until `files.forget` names one of the chart's files. */
export class ChartFinder {
  readonly files: FileCache;
  readonly repositories: Repositories;
  readonly registries: Registries;

  constructor(
    files: ChartFiles,
    readonly folders: HelmFolders,
    readonly helmVersion: string,
  ) {
    this.files = new FileCache(files);
    this.repositories = new Repositories(this.files, folders);
    this.registries = new Registries(this.files, folders);
  }

  /** `version` takes the place of the release's own. Throws a `ChartError` or an `UnknownChart`. */
  chartOf(load: Load, state: State, release: LoadedRelease, version?: string): Chart {
    const path = localChart(load, state, release)?.folder;
    if (path === undefined) return this.remote(wantedByRelease(load, state, release, version));
    const missing = this.missingDependencies(load, state, path);
    return this.files.get(`local ${JSON.stringify([path, missing])}`, () =>
      this.local(path, missing),
    );
  }

  /** Undefined for a local chart. Throws an `UnknownChart` where no cache can have it. */
  wantedBy(
    load: Load,
    state: State,
    release: LoadedRelease,
    version?: string,
  ): WantedChart | undefined {
    return localChart(load, state, release)
      ? undefined
      : wantedByRelease(load, state, release, version);
  }

  /**
   * The charts that a release needs from repositories: its own, or the dependencies that its local
   * chart lacks. Throws as `chartOf` does.
   */
  remoteChartsOf(load: Load, state: State, release: LoadedRelease): WantedChart[] {
    const path = localChart(load, state, release)?.folder;
    if (path === undefined) return [wantedByRelease(load, state, release)];
    return this.missingDependencies(load, state, path);
  }

  locate(wanted: WantedChart): ChartLocation {
    return this.files.get(`location ${JSON.stringify(wanted)}`, () =>
      this.storeOf(wanted).locate(wanted),
    );
  }

  /** Newest first. Undefined where nothing has been fetched that could tell. */
  versionsOf(wanted: Omit<WantedChart, 'version'>): readonly ChartVersion[] | undefined {
    return this.storeOf(wanted).versionsOf(wanted);
  }

  /** The one version that a range comes to, where that can be told. Throws as `chartOf` does. */
  versionTaken(wanted: WantedChart): string | undefined {
    const written = wanted.version.replace(/@.*/s, '');
    if (isExact(written)) return written;
    if (!isInRegistry(wanted)) return chosenFrom(this.versionsOf(wanted) ?? [], written)?.version;
    return this.locate(wanted).kind === 'cached' ? this.remote(wanted).metadata.version : undefined;
  }

  /** The file at a path that leads into a chart's archive. */
  archivedFile(path: string): ChartFile | undefined {
    let archive = path;
    while (this.files.stat(archive) === 'missing' && archive !== folderOf(archive))
      archive = folderOf(archive);
    if (archive === path || this.files.stat(archive) !== 'file') return undefined;
    const filesOf = ({ sources, subcharts }: Chart): ChartFile[] => [
      ...sources,
      ...subcharts.flatMap(filesOf),
    ];
    return ifKnown(() => filesOf(this.load(archive)).find((file) => file.path === path));
  }

  private storeOf(wanted: Pick<WantedChart, 'url'>): Repositories | Registries {
    return isInRegistry(wanted) ? this.registries : this.repositories;
  }

  private remote(wanted: WantedChart): Chart {
    const location = this.locate(wanted);
    if (location.kind !== 'cached') throw new UnknownChart(location.reason);
    return this.load(location.path);
  }

  /** helmfile has Helm build the dependencies of a local chart, which need not lie in it yet. */
  private missingDependencies(load: Load, state: State, path: string): WantedChart[] {
    if (this.files.stat(`${path}/Chart.yaml`) !== 'file') return [];
    const chart = this.load(path);
    return (chart.metadata.dependencies ?? [])
      .filter(({ repository }) => repository && !repository.startsWith('file://'))
      .filter((dependency) => !chart.subcharts.some(fitting(dependency)))
      .map((dependency) => wantedDependency(load, state, chart, dependency));
  }

  private local(path: string, missing: readonly WantedChart[]): Chart {
    if (this.files.stat(path) !== 'folder') return this.load(path);
    if (this.files.stat(`${path}/Chart.yaml`) === 'missing')
      throw new UnknownChart(
        'it is a folder of manifests or a kustomization, of which helmfile makes a chart',
      );

    const chart = this.load(path);
    const dependencies = chart.metadata.dependencies ?? [];
    const built = missing.map((wanted) => this.remote(wanted));
    // The build removes the older archive of a dependency, unless another alias still wants it.
    const isReplaced = (old: Chart) => {
      const users = dependencies.filter(({ name }) => name === old.metadata.name);
      const replacing = missing.filter(({ name }) => name === old.metadata.name);
      return replacing.length > 0 && replacing.length === users.length;
    };
    let subcharts = [...new Set([...chart.subcharts.filter((old) => !isReplaced(old)), ...built])];
    for (const dependency of dependencies) {
      const { name, version, repository } = dependency;
      if (!repository.startsWith('file://')) continue;
      const fits = fitting(dependency);
      const folder = resolvePath(path, repository.slice('file://'.length));
      const source = this.files.stat(folder) === 'missing' ? undefined : this.load(folder);
      if (!source || !fits(source))
        throw new UnbuiltDependency(
          `${path} depends on ${name} ${version}, which is not at ${repository}.`,
        );
      subcharts = [...subcharts.filter((other) => !fits(other)), source];
    }
    return { ...chart, subcharts };
  }

  private load(path: string): Chart {
    if (this.files.stat(path) === 'missing') throw new ChartError(`There is no chart at ${path}.`);
    return this.files.get(`chart ${path}`, () => loadChart(this.files, path, this.helmVersion));
  }
}

function fitting({ name, version }: Pick<WantedChart, 'name' | 'version'>) {
  return ({ metadata }: Chart) =>
    metadata.name === name && satisfiesConstraint(version || '*', metadata.version) === true;
}

/** Gives what `find` gives, or nothing where Helm would fail or the chart cannot be told. */
export function ifKnown<Result>(find: () => Result): Result | undefined {
  try {
    return find();
  } catch (error) {
    if (error instanceof ChartError || error instanceof UnknownChart) return undefined;
    throw error;
  }
}
