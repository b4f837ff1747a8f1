// What a rule is given: one load, with its faults and releases indexed for the rules' questions.
import { posix } from 'node:path';
import { cached } from '../../../../common/src/collections';
import { matchSelectors, parseSelectors, type Selector } from '../../../../common/src/selectors';
import type { Work } from '../../charts';
import {
  localChart,
  releaseLoadNotes,
  type Fault,
  type Load,
  type LocalChart,
  type PathReference,
  type LoadedRelease,
  type ReleaseNotes,
  type Rendered,
  type Visit,
} from '../../state';
import type { Span } from '../../text/spans';
import { isOfInterest } from './suspects';

export interface DiagnoseOptions {
  /**
   * The entry is an orphan: nothing that we can see includes it, yet its name is not one of
   * helmfile's defaults.
   */
  readonly orphan?: boolean | undefined;
  /** Another extension already reports syntax errors in plain YAML files. */
  readonly otherYamlChecker?: boolean | undefined;
  /** Told of an exception in a rule. The other rules run all the same. */
  readonly onError: (error: unknown, code: string) => void;
}

export type FaultOf<Kind extends Fault['kind']> = Extract<Fault, { kind: Kind }>;

/** A fault, with the state that it was met in and, for one in chart values, the release. */
export type FaultWithOwner<Kind extends Fault['kind']> = FaultOwner & {
  readonly fault: FaultOf<Kind>;
};

export interface FaultOwner {
  readonly visit?: Visit | undefined;
  readonly release?: LoadedRelease | undefined;
}

export interface ReleaseInState {
  readonly release: LoadedRelease;
  readonly visit: Visit;
}

/** One load, as the rules read it. */
export class RuleContext {
  /** The state files of the load that helmfile does not skip. */
  readonly visits: readonly Visit[];
  /** The releases that a run without `-l` acts on for certain. */
  readonly selected: readonly ReleaseInState[];
  /** The selected releases that a sync installs, and whose charts and values it therefore reads. */
  readonly deployed: readonly ReleaseInState[];

  private readonly values = new Map<LoadedRelease, ReleaseNotes>();
  private readonly faults = new Map<Fault['kind'], (FaultOwner & { fault: Fault })[]>();
  private readonly charts = new Map<Visit, Map<string, LocalChart | undefined>>();
  private readonly candidates = new Map<Visit, readonly LoadedRelease[]>();
  private readonly templateFaults = new Set<string>();
  private readonly met = new Set<unknown>();
  private readonly texts = new Map<string, string>();

  constructor(
    readonly load: Load,
    readonly options: DiagnoseOptions,
  ) {
    this.visits = load.visits.filter(({ state }) => !state.skipped);
    this.selected = this.visits.flatMap(selectedIn);
    this.deployed = this.selected.filter(({ release }) => release.installed);

    const homes = new Map(
      load.visits.flatMap((visit) => visit.state.faults.map((fault) => [fault, visit])),
    );
    for (const fault of load.faults) this.addFault({ fault, visit: homes.get(fault) });
  }

  /**
   * Evaluates the chart values of the deployed releases, and adds their faults to those of the
   * load.
   */
  *addChartValuesFaults(): Work<void> {
    for (const { release, visit } of this.deployed) {
      // Without its name, a release's templated paths would lead nowhere.
      if (!release.name.value || !mayHaveValuesFaults(release)) continue;
      const values = releaseLoadNotes(this.load, visit.state, release, isOfInterest);
      this.values.set(release, values);
      for (const fault of values.faults) this.addFault({ fault, visit, release });
      if (values.standIns.length > 0) yield;
    }
  }

  /**
   * After `addChartValuesFaults`, what that found. It is the same object in later loads while the release's
   * values are the same, and is undefined for a release with nothing but inline values.
   */
  notesOf(release: LoadedRelease): ReleaseNotes | undefined {
    return this.values.get(release);
  }

  /** After `addChartValuesFaults`, the files of a deployed release's values that rules look into. */
  valuesFilesOf(release: LoadedRelease): ReleaseNotes['files'] {
    return this.values.get(release)?.files ?? [];
  }

  /** After `addChartValuesFaults`, the paths that its values followed. */
  valuesPathsOf(release: LoadedRelease): readonly PathReference[] {
    return this.values.get(release)?.paths ?? [];
  }

  /** True the first time that it is asked about something, for what is to be said once in a load. */
  isFirst(subject: unknown): boolean {
    return this.met.size < this.met.add(subject).size;
  }

  faultsOf<Kind extends Fault['kind']>(kind: Kind): readonly FaultWithOwner<Kind>[] {
    return (this.faults.get(kind) ?? []) as FaultWithOwner<Kind>[];
  }

  /** The releases that a run may act on. Where there are none, helmfile never looks at `needs`. */
  candidatesIn(visit: Visit): readonly LoadedRelease[] {
    return cached(this.candidates, visit, () => {
      const isUnknown = visit.selectors?.some(({ unknown }) => unknown);
      const selectors = isUnknown ? [] : selectorsOf(visit);
      return visit.state.releases.filter(
        ({ enabled, labels }) => enabled && matchSelectors(selectors, labels) !== false,
      );
    });
  }

  /**
   * A release's local chart, or undefined for a chart from elsewhere. Many releases share one, so
   * each is looked up once.
   */
  localChartOf({ release, visit }: ReleaseInState): LocalChart | undefined {
    if (release.chart.unknown) return undefined;
    const charts = cached(this.charts, visit, () => new Map());
    return cached(charts, release.chart.value, () => localChart(this.load, visit.state, release));
  }

  /** Every path to another file that the load, or the values of its releases, followed. */
  references(): PathReference[] {
    return [
      ...this.load.visits.flatMap(({ state }) => [
        ...state.bases,
        ...state.valuesPaths,
        ...state.includes.map(({ reference }) => reference),
      ]),
      ...[...this.values.values()].flatMap(({ paths }) => paths),
    ];
  }

  /**
   * Every render of a template, except those of chart values in which no rule would find anything.
   */
  *renderings(): Iterable<Rendered> {
    for (const { state } of this.load.visits) {
      for (const { rendered } of [...state.parts, ...state.valuesFiles])
        if (rendered) yield rendered;
      for (const { renderedFields } of state.releases)
        if (renderedFields.length > 0) yield* renderedFields;
    }
    for (const { files } of this.values.values())
      for (const { rendered } of files) if (rendered) yield rendered;
  }

  /** The text of a file. It is empty for a file that cannot be read. */
  textOf(file: string): string {
    return cached(this.texts, file, () => {
      const content = this.load.options.files.read(file);
      return 'text' in content ? content.text : '';
    });
  }

  /** A path as a message shows it: from where helmfile is run. */
  nameOf(file: string): string {
    const relative = posix.relative(posix.join('/', this.load.options.cwd), posix.join('/', file));
    return relative.startsWith('../../../../') ? file : relative || '.';
  }

  addFault(owned: FaultOwner & { fault: Fault }): void {
    const { fault } = owned;
    if (fault.kind === 'template' && !fault.fault.certain && fault.fault.kind !== 'limit') return;
    if (fault.kind === 'template') {
      // A values template that a thousand releases share fails alike for each, so one fault is
      // kept.
      const identity = `${fault.origin.file}:${fault.origin.start}:${fault.stops}:${fault.fault.message}`;
      if (this.templateFaults.has(identity)) return;
      this.templateFaults.add(identity);
    }
    cached(this.faults, fault.kind, () => []).push(owned);
  }
}

function selectedIn(visit: Visit): ReleaseInState[] {
  if (visit.unknownCondition || visit.selectors?.some(({ unknown }) => unknown)) return [];
  const selectors = selectorsOf(visit);
  return visit.state.releases
    .filter(
      (release) =>
        release.enabled && isCertain(release) && matchSelectors(selectors, release.labels),
    )
    .map((release) => ({ release, visit }));
}

function selectorsOf({ selectors = [] }: Visit): Selector[] {
  return parseSelectors(selectors.map(({ value }) => value));
}

/**
 * Whether a release's values are worth evaluating. Inline maps cannot fail once the state has
 * loaded, and many releases have nothing else.
 */
function mayHaveValuesFaults({ values, secrets, set }: LoadedRelease): boolean {
  return (
    values.some((entry) => entry.kind === 'path' || entry.node.kind !== 'map') ||
    secrets.length > 0 ||
    set.some(({ file }) => file)
  );
}

function isCertain({ unknowns }: LoadedRelease): boolean {
  return !unknowns.some(
    ({ field }) => field === 'presence' || field === 'enabled' || field === 'installed',
  );
}

export function sourceOf(context: RuleContext, { file, start, end }: Span): string {
  return context.textOf(file).slice(start, end);
}
