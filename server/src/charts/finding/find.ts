// Finds and loads the chart that helmfile would give Helm for a release. Nothing is fetched.
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import {
  chartInForce,
  localChart,
  settingsOf,
  splitChart,
  type Load,
  type LoadedRelease,
  type State,
} from '../../state';
import { folderOf, nameOf, resolvePath } from '../../text/paths';
import { loadChart } from '../loading/load';
import {
  ChartError,
  UnknownChart,
  type Chart,
  type ChartFile,
  type ChartFiles,
  type Dependency,
} from '../model/chart';
import { FileCache } from './file-cache';
import type { HelmFolders } from './helm-folders';
import { Repositories } from './repositories';

/** It gives the same object for a chart until `files.forget` names one of the chart's files. */
export class ChartFinder {
  readonly files: FileCache;
  private readonly repositories: Repositories;

  constructor(
    files: ChartFiles,
    folders: HelmFolders,
    readonly helmVersion: string,
  ) {
    this.files = new FileCache(files);
    this.repositories = new Repositories(this.files, folders);
  }

  /** `version` takes the place of the release's own. Throws a `ChartError` or an `UnknownChart`. */
  chartOf(
    load: Load,
    state: State,
    release: LoadedRelease,
    version = release.version.value,
  ): Chart {
    const written = chartInForce(state, release);
    const unknown = written.unknown ?? release.version.unknown;
    if (unknown) throw new UnknownChart(unknown.reason);

    const local = localChart(load, state, release);
    if (local) return this.files.get(`local ${local.folder}`, () => this.local(local.folder));
    const chart = written.value;
    const repository = state.repositories.findLast(({ name }) =>
      chart.startsWith(`${name?.value}/`),
    );
    if (chart.startsWith('oci://') || repository?.oci)
      return this.load(this.pulled(load, chart, version));
    const [alias, name] = splitChart(chart) ?? [];
    if (alias === undefined || name === undefined)
      throw new UnknownChart('helmfile fetches a chart from such an address anew for each run');
    const wanted = { url: repository?.url?.value, alias, name, version };
    return this.files.get(`remote ${JSON.stringify(wanted)}`, () =>
      this.load(this.repositories.archiveOf(wanted)),
    );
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
    try {
      return filesOf(this.load(archive)).find((file) => file.path === path);
    } catch (error) {
      if (error instanceof ChartError || error instanceof UnknownChart) return undefined;
      throw error;
    }
  }

  /** helmfile has Helm build the dependencies of a local chart, which need not lie in it yet. */
  private local(path: string): Chart {
    if (this.files.stat(path) !== 'folder') return this.load(path);
    if (this.files.stat(`${path}/Chart.yaml`) === 'missing')
      throw new UnknownChart(
        'it is a folder of manifests or a kustomization, of which helmfile makes a chart',
      );

    const chart = this.load(path);
    let subcharts = chart.subcharts;
    for (const dependency of chart.metadata.dependencies ?? []) {
      const { name, version, repository } = dependency;
      const fits = ({ metadata }: Chart) =>
        metadata.name === name && satisfiesConstraint(version || '*', metadata.version) === true;
      if (repository.startsWith('file://')) {
        const source = this.load(resolvePath(path, repository.slice('file://'.length)));
        if (!fits(source))
          throw new ChartError(
            `${path} depends on ${name} ${version}, which ${repository} is not.`,
          );
        subcharts = [...subcharts.filter((other) => !fits(other)), source];
      } else if (repository && !subcharts.some(fits)) {
        subcharts = [...subcharts, this.load(this.archiveOf(dependency))];
      }
    }
    return { ...chart, subcharts };
  }

  private archiveOf({ name, version, repository }: Dependency): string {
    if (repository.startsWith('oci://'))
      throw new UnknownChart(`its dependency ${name} is not in its charts folder yet`);
    const alias = /^(?:@|alias:)(.*)/.exec(repository)?.[1];
    const url = alias === undefined ? repository : undefined;
    return this.repositories.archiveOf({ url, alias: alias ?? repository, name, version });
  }

  /** helmfile unpacks a chart from a registry under its address and its version, both as written. */
  private pulled(load: Load, chart: string, version: string): string {
    const { cacheFolder, has } = settingsOf(load.options);
    if (!has.keepsPulledCharts) throw new UnknownChart('your helmfile pulls it anew for each run');
    const address = chart.replace(/\/\/|[:.&]/g, '_');
    const folder = [cacheFolder, address, version.replace(/[=><!|~^ ,*]/g, '_')]
      .filter(Boolean)
      .join('/');
    // It takes the first chart that it finds there. With no version, that may be any that it has pulled.
    const path = (this.files.list(folder) ?? [])
      .flatMap((name) => [`${folder}/${name}`, `${folder}/${name}/${nameOf(chart)}`])
      .find((candidate) => this.files.stat(`${candidate}/Chart.yaml`) === 'file');
    if (cacheFolder && path) return path;
    throw new UnknownChart(`helmfile has not pulled ${`${chart} ${version}`.trim()}`);
  }

  private load(path: string): Chart {
    if (this.files.stat(path) === 'missing') throw new ChartError(`There is no chart at ${path}.`);
    return this.files.get(`chart ${path}`, () => loadChart(this.files, path, this.helmVersion));
  }
}
