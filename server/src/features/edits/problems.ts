// Runs the rules on both sides of a change, and says which diagnostics the change would bring.
import { cached, distinctBy, groupBy } from '../../../../common/src/collections';
import { ChartFinder, type Work } from '../../charts';
import {
  combine,
  diagnose,
  diagnoseCharts,
  joinDiagnoses,
  rankOf,
  type ChartDiagnosis,
  type Diagnostic,
  type EnvironmentDiagnostics,
} from '../../rules';
import type { Files, Load, LoadedRelease } from '../../state';
import type { Span } from '../../text/spans';
import type { LoadPair, Trial } from '../documents/trial';
import { differencesOf, sidesOf, type ReleaseDifference, type Side } from './differences';

/** What a change does to one entry in one environment. */
export interface Outcome extends LoadPair {
  readonly differences: readonly ReleaseDifference[];
  readonly problems: Record<'before' | 'after', readonly Problem[]>;
}

/** A diagnostic as the user would see it, with the number of things that it stands for. */
export interface Problem extends Diagnostic {
  readonly count: number;
}

/**
 * Charts are rendered only for the releases that differ, and for at most this many in one
 * environment, since one values file may serve a thousand.
 */
const mostRenders = 20;

interface Findings {
  readonly own: readonly Diagnostic[];
  readonly inCharts: ChartDiagnosis & EnvironmentDiagnostics;
}

interface Evaluated extends Record<'before' | 'after', Findings> {
  readonly pair: LoadPair;
  readonly differences: readonly ReleaseDifference[];
}

const ofStates = new WeakMap<Load, readonly Diagnostic[]>();

/** The outcome in every environment that the change concerns, or that reads `file`. */
export function* outcomesOf(trial: Trial, file?: string): Work<Outcome[]> {
  const { snapshot, change } = trial;
  const { charts, client } = snapshot;
  const editsChart = change.edits.some(({ span }) =>
    /\/(Chart|requirements)\.(yaml|lock)$/.test(span.file),
  );
  // A finder keeps the charts that it has loaded, so only a change to a chart takes a new one.
  const finderAfter =
    editsChart || change.moves?.length
      ? new ChartFinder(trial.files, charts.folders, charts.helmVersion)
      : charts;

  const evaluated: Evaluated[] = [];
  for (const pair of trial.pairs(file)) {
    yield;
    const differences: ReleaseDifference[] = [];
    for (const difference of differencesOf(trial, pair)) {
      if (difference) differences.push(difference);
      yield;
    }
    const sample = sampleOf(editsChart ? everyRelease(pair) : differences);
    const options = {
      orphan: pair.entry.orphan,
      otherYamlChecker: false,
      clusters: client.clusters,
      // The real check reports a rule that fails, and the other rules still have their say.
      onError: () => {},
    };
    const run = function* (side: 'before' | 'after', finder: ChartFinder) {
      const load = pair[side];
      const source = { entry: pair.entry.file, environment: load.environment };
      const own = cached(ofStates, load, () => diagnose(load, options));
      yield;
      const chosen = new Set(sample.flatMap((one) => one[side]?.release ?? []));
      const inCharts = yield* diagnoseCharts(narrowed(load, chosen), { ...options, finder });
      return { own, inCharts: { ...inCharts, ...source } };
    };
    const [before, after] = [yield* run('before', charts), yield* run('after', finderAfter)];
    evaluated.push({ pair, differences, before, after });
  }

  const [before, after] = (['before', 'after'] as const).map((side) => {
    const files = side === 'before' ? snapshot.files : trial.files;
    const sides = evaluated.map((one) => one[side]);
    return joinDiagnoses(sides.map(({ inCharts }) => inCharts)).map(({ diagnostics }, index) =>
      asShown(trial, files, [...(sides[index]?.own ?? []), ...diagnostics]),
    );
  });
  return evaluated.map(({ pair, differences }, index) => ({
    ...pair,
    differences,
    problems: { before: before?.[index] ?? [], after: after?.[index] ?? [] },
  }));
}

type Sides = Record<'before' | 'after', Side | undefined>;

function everyRelease({ before, after }: LoadPair): Sides[] {
  const old = sidesOf(before);
  return sidesOf(after).map((side) => ({ before: old[side.index], after: side }));
}

/** Each chart gets its turn before any gets a second. */
function sampleOf(all: readonly Sides[]): Sides[] {
  const reached = all.filter(({ after }) => after?.isReached);
  const firsts = distinctBy(reached, ({ after }) => after?.release.chart.value);
  const others = all.filter(({ after }) => !after?.isReached);
  return [...new Set([...firsts, ...reached, ...others])].slice(0, mostRenders);
}

function narrowed(load: Load, chosen: ReadonlySet<LoadedRelease>): Load {
  const visits = load.visits.flatMap((visit) => {
    const releases = visit.state.releases.filter((release) => chosen.has(release));
    return releases.length > 0 ? { ...visit, state: { ...visit.state, releases } } : [];
  });
  return { ...load, visits };
}

/** One problem for each place and code, under the user's settings and silencing comments. */
function asShown(trial: Trial, files: Files, diagnostics: readonly Diagnostic[]): Problem[] {
  const keyOf = ({ span, code }: Diagnostic) => `${span.file}:${span.start}:${span.end}:${code}`;
  const groups = groupBy(diagnostics, keyOf);
  const levels = trial.snapshot.client.settings?.rules;
  const textOf = (file: string) => textIn(files, file);
  return combine([{ entry: '', environment: '', diagnostics }], { levels, textOf }).map((one) => ({
    ...one,
    count: new Set(groups.get(keyOf(one))?.map(({ subject }) => subject)).size,
  }));
}

function textIn(files: Files, file: string): string {
  const content = files.read(file);
  return 'text' in content ? content.text : '';
}

/**
 * The problems after the change that were not there before, or were milder. Those for which
 * `isMended` holds are taken as gone, so that one which stays is among the result.
 */
export function newProblems(
  trial: Trial,
  { problems }: Outcome,
  isMended: (problem: Problem) => boolean = () => false,
): Problem[] {
  const sourceOf = (files: Files, { file, start, end }: Span) =>
    textIn(files, file).slice(start, end);
  const left = groupBy(
    problems.before
      .filter((problem) => !isMended(problem))
      .map((problem) => ({ problem, span: trial.files.spanAfter(problem.span) })),
    ({ problem, span }) => `${problem.code} ${span.file}`,
  );
  return problems.after.filter((problem) => {
    const candidates = left.get(`${problem.code} ${problem.span.file}`) ?? [];
    let index = candidates.findIndex(({ span }) => overlaps(span, problem.span));
    // A change may cut text out and write it elsewhere, with a problem that it had.
    if (index < 0 && trial.files.isWritten(problem.span)) {
      const source = sourceOf(trial.files, problem.span);
      index = candidates.findIndex(
        (old) =>
          old.span.start === old.span.end &&
          sourceOf(trial.snapshot.files, old.problem.span) === source,
      );
    }
    const [old] = index < 0 ? [] : candidates.splice(index, 1);
    return !old || rankOf(problem) < rankOf(old.problem) || problem.count > old.problem.count;
  });
}

/** Whether a problem is worth refusing a change for. A hint is only advice. */
export function isSerious({ severity }: Diagnostic): boolean {
  return severity === 'error' || severity === 'warning';
}

/** Two spans that only meet count too, since a span may be empty. */
export function overlaps(a: Span, b: Span): boolean {
  return a.file === b.file && a.start <= b.end && b.start <= a.end;
}
