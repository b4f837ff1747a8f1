// Finds and loads the chart that helmfile would give Helm for a release. Nothing is fetched.
import { cached } from '../../../../common/src/collections';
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
import { nameOf, resolvePath } from '../../text/paths';
import { loadChart } from '../loading/load';
import {
  ChartError,
  UnknownChart,
  type Chart,
  type ChartFiles,
  type Dependency,
} from '../model/chart';
import type { HelmFolders } from './helm-folders';
import { Repositories } from './repositories';

/** It keeps every chart that it has loaded, so make a new one when the files may have changed. */
export class ChartFinder {
  private readonly charts = new Map<string, Chart>();
  private readonly repositories: Repositories;

  constructor(
    readonly files: ChartFiles,
    folders: HelmFolders,
    readonly helmVersion: string,
  ) {
    this.repositories = new Repositories(files, folders);
  }

  /** Throws a `ChartError` or an `UnknownChart`. */
  chartOf(load: Load, state: State, release: LoadedRelease): Chart {
    const written = chartInForce(state, release);
    const unknown = written.unknown ?? release.version.unknown;
    if (unknown) throw new UnknownChart(unknown.reason);

    const local = localChart(load, state, release);
    if (local) return this.local(local.folder);
    const [chart, version] = [written.value, release.version.value];
    const repository = state.repositories.findLast(({ name }) =>
      chart.startsWith(`${name?.value}/`),
    );
    if (chart.startsWith('oci://') || repository?.oci)
      return this.load(this.pulled(load, chart, version));
    const [alias, name] = splitChart(chart) ?? [];
    if (alias === undefined || name === undefined)
      throw new UnknownChart('helmfile fetches a chart from such an address anew for each run');
    return this.load(
      this.repositories.archiveOf({ url: repository?.url?.value, alias, name, version }),
    );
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
    return cached(this.charts, path, () => loadChart(this.files, path, this.helmVersion));
  }
}
