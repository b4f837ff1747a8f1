// Runs the rules on the loads of a workspace. That also settles which files are entries, because
// the files that the rules read, such as a release's values, belong to an entry too.
import { cached } from '../../../../common/src/collections';
import type { Work } from '../../charts';
import {
  combine,
  diagnose,
  diagnoseCharts,
  joinDiagnoses,
  type ChartDiagnosis,
  type Diagnostic,
  type EnvironmentDiagnostics,
} from '../../rules';
import type { Load } from '../../state';
import type { EntryLoader } from '../../workspace/entry-loader';
import { EntrySieve } from '../../workspace/entry-sieve';
import type { Workspace } from '../../workspace/workspace';

export class Checker {
  /** What the rules said of each load, kept for as long as the load is. */
  private readonly byLoad = new WeakMap<Load, EnvironmentDiagnostics>();

  private readonly chartsByLoad = new WeakMap<
    Load,
    { inputs: unknown[]; diagnosis: ChartDiagnosis }
  >();

  constructor(
    private readonly workspace: Workspace,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Loads an entry in one environment and runs the rules on it, unless that is done already. */
  check(entry: EntryLoader, environment: string): EnvironmentDiagnostics {
    const load = entry.load(environment);
    return cached(this.byLoad, load, () => {
      const diagnostics = diagnose(load, this.optionsFor(entry));
      return { entry: entry.file, environment, diagnostics };
    });
  }

  /**
   * Checks every candidate in every environment. A candidate that no other one includes is an entry.
   * It yields the entries so far after each new load, so that the caller can pause. After a change
   * the caller must drop it and start again, which repeats only the stale loads.
   */
  *checkAll(): Generator<readonly EntryLoader[], void> {
    const { workspace } = this;
    const sieve = new EntrySieve(workspace.files);
    const candidates = workspace.findCandidates();
    for (const candidate of candidates) {
      if (sieve.isIncluded(candidate)) continue;
      const entry = workspace.entryFor(candidate);
      sieve.add(entry, candidate);
      try {
        for (const environment of entry.environments()) {
          const isFresh = entry.loaded(environment) === undefined;
          // One that is unchecked is loaded all the same, since its files belong to the entry.
          if (entry.isChecked(environment)) this.check(entry, environment);
          sieve.addLoad(entry, entry.load(environment));
          if (isFresh) yield sieve.entries;
        }
      } catch (error) {
        this.onError(error);
      }
      entry.forgetFormerReads();
      sieve.dropIncludedBy(entry);
    }
    workspace.setEntries(sieve.entries, candidates);
  }

  /**
   * Runs the rules that look into charts on every load that the entries have. After a change the
   * caller must drop this work and start again, which repeats little of it.
   */
  *checkCharts(entries: readonly EntryLoader[]): Work<EnvironmentDiagnostics[]> {
    const { charts: finder, client } = this.workspace;
    const { clusters } = client;
    const inputs = [finder, finder.files.revision, JSON.stringify(clusters)];
    const diagnoses = [];
    let isWhole = true;
    for (const entry of entries) {
      for (const environment of entry.lastEnvironments) {
        const load = entry.loaded(environment);
        if (!load || !entry.isChecked(environment)) continue;
        let known = this.chartsByLoad.get(load);
        if (!known?.inputs.every((input, index) => input === inputs[index])) {
          const options = { ...this.optionsFor(entry), finder, clusters };
          known = { inputs, diagnosis: yield* diagnoseCharts(load, options) };
          this.chartsByLoad.set(load, known);
        } else isWhole = false;
        diagnoses.push({ ...known.diagnosis, entry: entry.file, environment });
      }
    }
    // A check that had nothing to do has not asked for its charts, which are still in use.
    if (isWhole) finder.files.sweep();
    return joinDiagnoses(diagnoses);
  }

  /** The entries as they are now. After a change, this checks the whole workspace without a pause. */
  entries(): readonly EntryLoader[] {
    if (!this.workspace.isChecked) Array.from(this.checkAll());
    return this.workspace.knownEntries;
  }

  /** The entry's results that are there without any work, the selected environment first. */
  ready(entry: EntryLoader): EnvironmentDiagnostics[] {
    return entry.lastEnvironments.flatMap((environment) => {
      const load = entry.loaded(environment);
      return (load && entry.isChecked(environment) && this.byLoad.get(load)) || [];
    });
  }

  /** Joins results into what the user is shown, under the user's settings and silencing comments. */
  combine(results: readonly EnvironmentDiagnostics[]): Diagnostic[] {
    const levels = this.workspace.client.settings?.rules;
    return combine(results, { levels, textOf: (file) => this.workspace.text(file) });
  }

  private optionsFor({ orphan }: EntryLoader) {
    return {
      orphan,
      otherYamlChecker: this.workspace.client.otherYamlChecker,
      onError: (cause: unknown, code: string) =>
        this.onError(new Error(`The rule ${code} failed.`, { cause })),
    };
  }
}
