// Says which chart of which repository a release, or a local chart's dependency, asks for.
import { isInRegistry, type WantedChart } from '../../../../common/src/chart-protocol';
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import {
  chartInForce,
  settingsOf,
  splitChart,
  type Load,
  type LoadedRelease,
  type Repository,
  type State,
} from '../../state';
import { readBool } from '../../state/schema';
import { listIn, textIn } from '../loading/metadata';
import { UnknownChart, type Chart, type Dependency } from '../model/chart';
import { plainValueIn } from './plain-yaml';
import { withoutEndSlash } from './repositories';

/** Its chart is not a local one. `version` takes the place of its own. Throws as `wantedChart` does. */
export function wantedByRelease(
  load: Load,
  state: State,
  release: LoadedRelease,
  version?: string,
): WantedChart {
  const chart = chartInForce(state, release);
  const unknown = chart.unknown ?? (version === undefined ? release.version.unknown : undefined);
  if (unknown) throw new UnknownChart(unknown.reason);
  const wanted = wantedChart(load, state, chart.value, version ?? release.version.value);
  if (version !== undefined) {
    // Neither a digest nor helmfile's pick among what it has pulled is the version that is asked for.
    const isAsWritten = version !== '' && wanted.version === version;
    return isAsWritten ? wanted : { ...wanted, version, unpackedIn: undefined };
  }
  const devel = release.fields.get('devel') ?? state.helmDefaults.get('devel');
  const takesPrereleases = !wanted.version && readBool(devel?.value) && !isInRegistry(wanted);
  return takesPrereleases ? { ...wanted, version: '>0.0.0-0' } : wanted;
}

/** `chart` is not a local one. Throws an `UnknownChart` where no cache can have it. */
export function wantedChart(load: Load, state: State, chart: string, version: string): WantedChart {
  const [prefix = ''] = chart.split('/');
  const repository = repositoryCalled(load, state, prefix);
  if (repository?.url?.unknown) throw new UnknownChart(repository.url.unknown.reason);
  if (chart.startsWith('oci://') || repository?.oci) {
    const { cacheFolder, has } = settingsOf(load.options);
    const folder = `${cacheFolder}/${chart.replace(/\/\/|[:.&]/g, '_')}`;
    const unpackedIn = cacheFolder && has.keepsPulledCharts ? folder : undefined;
    if (!repository) return { ...inRegistry(chart, version), unpackedIn };
    const name = chart.slice(prefix.length + 1);
    return { url: addressOf(repository), alias: prefix, name, version, unpackedIn };
  }
  const [alias, name] = splitChart(chart) ?? [];
  if (alias === undefined || name === undefined || !/^[^:@]+$/.test(alias))
    throw new UnknownChart('helmfile fetches a chart from such an address anew for each run');
  return { url: repository && addressOf(repository), alias, name, version };
}

/** `dependency` has a repository that is no folder. */
export function wantedDependency(
  load: Load,
  state: State,
  parent: Chart,
  dependency: Dependency,
): WantedChart {
  const { name, repository } = dependency;
  const version = lockedVersion(parent, dependency) ?? dependency.version;
  const alias = /^(?:@|alias:)(.*)/.exec(repository)?.[1];
  if (alias !== undefined) return wantedChart(load, state, `${alias}/${name}`, version);
  return { url: withoutEndSlash(repository), alias: withoutLogin(repository), name, version };
}

/** Helm keeps the repositories that another state has added. A registry's name is its state's alone. */
function repositoryCalled(load: Load, state: State, alias: string): Repository | undefined {
  const isCalled = ({ name }: Repository) => name?.value === alias;
  return (
    state.repositories.findLast(isCalled) ??
    load.visits
      .flatMap((visit) => visit.state.repositories)
      .find((one) => !one.oci && isCalled(one))
  );
}

export function addressOf({ url, oci }: Repository): string {
  const address = withoutEndSlash(url?.value ?? '');
  return oci ? address.replace(/^(\w+:\/\/)?/, 'oci://') : address;
}

/** The address may end in a tag and a digest. The release's own version beats that tag. */
function inRegistry(chart: string, written: string): WantedChart {
  const [, url = '', name = '', tag = '', digest] =
    /^(.*)\/([^/:@]*)(?::([^/@]*))?(@[^/]*)?$/s.exec(chart) ?? [];
  const version = digest ? (written.replace(/@.*/s, '') || tag) + digest : written || tag;
  return { url, alias: withoutLogin(url), name, version };
}

/** `helm dependency build` takes the versions that the chart's own lock file gives. */
function lockedVersion({ sources }: Chart, { name, version }: Dependency): string | undefined {
  const lock = sources.find((file) => /^(Chart|requirements)\.lock$/.test(file.name));
  return listIn(lock ? plainValueIn(lock.bytes.toString()) : null, 'dependencies')
    .flatMap((one) => (textIn(one, 'name') === name ? textIn(one, 'version') : []))
    .find((locked) => satisfiesConstraint(version || '*', locked));
}

export function withoutLogin(url: string): string {
  return withoutEndSlash(url).replace(/(?<=\/\/)[^/]*@/, '');
}
