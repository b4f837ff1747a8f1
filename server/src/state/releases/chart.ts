// Tells a local chart from one in a repository, and finds its folder as helmfile does.
import { resolvePath } from '../../text/paths';
import {
  fieldOf,
  resolveFrom,
  writtenValue,
  type Effective,
  type Load,
  type LoadedRelease,
  type State,
} from '../model';
import { Reader } from '../sources/reader';
import { parseRemote } from '../sources/remote';
import { readValuesFile } from '../sources/values-files';

export interface LocalChart {
  readonly folder: string;
  /** Undefined where it may not be looked for, as outside the workspace in Restricted Mode. */
  readonly exists: boolean | undefined;
  /** The version in its Chart.yaml. */
  readonly version?: string;
}

/** A state's own `chart` overrides that of each of its releases. */
export function chartInForce(state: State, release: LoadedRelease): Effective {
  const override = writtenValue(state.fields.get('chart'));
  return override?.value ? override : release.chart;
}

/** Where a release's chart is on disk. Undefined for one from a repository, a registry or a URL. */
export function localChart(
  load: Load,
  state: State,
  release: LoadedRelease,
): LocalChart | undefined {
  const { value: chart, unknown } = chartInForce(state, release);
  if (unknown || chart === '' || chart.includes('://') || parseRemote(chart)) return undefined;
  // The path of a chart in a registry may have any number of segments.
  if (state.repositories.some(({ oci, name }) => oci && chart.startsWith(`${name?.value}/`)))
    return undefined;

  const reader = Reader.of(load);
  const mayBeInRepository = splitChart(chart) !== undefined;
  const inCwd = resolveFrom(reader, state.cwd, chart);
  const beside = mayBeInRepository ? inCwd : resolveFrom(reader, state.folder, chart);
  // A path that leads nowhere is handed to Helm as it is, which looks in the working folder.
  const isOnlyInCwd = reader.stat(beside) === 'missing' && reader.stat(inCwd) !== 'missing';
  const folder = isOnlyInCwd ? inCwd : beside;
  const kind = reader.stat(folder);
  if (mayBeInRepository && kind !== 'folder') return undefined;
  const exists = kind === 'hidden' ? undefined : kind !== 'missing';
  const manifest =
    kind === 'folder' ? readValuesFile(load, resolvePath(folder, 'Chart.yaml')) : undefined;
  const [document] = manifest?.documents ?? [];
  return { folder, exists, version: document && fieldOf(document, 'version')?.value };
}

/** The two halves of `repository/chart`. Undefined for what helmfile takes for a path or a URL. */
export function splitChart(chart: string): [repository: string, name: string] | undefined {
  if (/^(\.\.?|[a-zA-Z]:)?[\\/]/.test(chart) || chart.includes('://')) return undefined;
  const [repository = '', ...rest] = chart.split('/');
  return rest.length === 1 || rest.length === 2 ? [repository, rest.join('/')] : undefined;
}
