// Runs the rules that look into charts on one load.
import type { ClientState } from '../../../../common/src/protocol';
import {
  ChartError,
  checkValues,
  finished,
  UnknownChart,
  type ChartFinder,
  type KeyOffsets,
  type Work,
} from '../../charts';
import { releasePaths, type Load } from '../../state';
import { RuleContext, type DiagnoseOptions, type ReleaseInState } from '../core/context';
import type { ReleaseWithChart } from '../core/rule';
import { Reporter } from '../reporter';
import { valueRules } from './catalog';
import { findingRules } from './finding/catalog';
import type { ChartDiagnosis } from './shared-keys';

export interface ChartOptions extends DiagnoseOptions {
  readonly finder: ChartFinder;
  readonly clusters?: ClientState['clusters'];
  /** Leaves out what takes a render of the chart. */
  readonly keysOnly?: boolean;
  /** Told of each release whose chart is at hand, and so takes long. */
  readonly onRender?: () => void;
}

/** By their notes, or else by themselves, the releases in whose values the rules found nothing. */
const clean = new WeakMap<object, { inputs: readonly unknown[]; read: readonly KeyOffsets[] }>();

export function* diagnoseCharts(load: Load, options: ChartOptions): Work<ChartDiagnosis> {
  const context = new RuleContext(load, options);
  const reporter = new Reporter(context);
  // The secrets that messages must not show are found along the way.
  reporter.attempt('chart-error', () => finished(context.addChartValuesFaults()));
  const read: KeyOffsets[] = [];
  for (const inState of context.deployed) {
    const subject = withChart(options.finder, load, inState);
    for (const rule of findingRules) reporter.run(rule, () => rule.check(subject, context));
    try {
      read.push(...(yield* diagnoseValues(subject, reporter, options)));
    } catch (error) {
      options.onError(error, 'chart-error');
    }
    yield;
  }

  const deployed = new Set(context.deployed.map(({ release }) => release));
  const sharers = context.visits.flatMap(({ state }) =>
    state.releases.map((release) => ({
      release: release.name.value,
      files: releasePaths(load, state, release).flatMap(({ files }) => files),
      isChecked: deployed.has(release),
    })),
  );
  return { diagnostics: reporter.diagnostics, read, sharers };
}

function withChart(
  finder: ChartFinder,
  load: Load,
  { release, visit }: ReleaseInState,
): ReleaseWithChart {
  try {
    if (release.fields.has('chartPath')) throw new UnknownChart('`chartPath` takes its place');
    return { release, visit, finder, chart: finder.chartOf(load, visit.state, release) };
  } catch (error) {
    if (error instanceof ChartError || error instanceof UnknownChart)
      return { release, visit, finder, chart: error };
    throw error;
  }
}

function* diagnoseValues(
  subject: ReleaseWithChart,
  reporter: Reporter,
  { finder, clusters = {}, keysOnly, onRender }: ChartOptions,
): Work<readonly KeyOffsets[]> {
  const { context, diagnostics } = reporter;
  const { release, visit } = subject;
  const chart = subject.chart instanceof Error ? undefined : subject.chart;
  const { value: name, unknown } = release.kubeContext;
  const cluster = !unknown && Object.hasOwn(clusters, name) ? clusters[name] : undefined;
  // The file of a `set` is read through the finder.
  const revision = release.set.some(({ file }) => file) && finder.files.revision;
  const inputs = [
    subject.chart instanceof UnknownChart || subject.chart,
    visit.state,
    JSON.stringify(cluster),
    revision,
  ];
  const notes = context.notesOf(release);
  const identity = notes ?? release;
  const known = clean.get(identity);
  if (known?.inputs.every((input, index) => input === inputs[index])) return known.read;

  if (chart) onRender?.();
  const values = yield* checkValues(finder, context.load, visit.state, release, {
    chart,
    cluster,
    keysOnly,
    notes,
  });
  const before = diagnostics.length;
  for (const rule of valueRules) {
    yield;
    reporter.run(rule, () => rule.check({ ...subject, values }, context));
  }
  const { read } = values;
  if (!keysOnly && diagnostics.length === before && values.unused.length === 0)
    clean.set(identity, { inputs, read });
  return read;
}
