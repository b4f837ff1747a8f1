// Runs the rules on the loads of a workspace. That also settles which files are entries, because
// the files that the rules read, such as a release's values, belong to an entry too.
import { cached } from '../../../../common/src/collections';
import { finished, type Work } from '../../charts';
import { Combiner, diagnosing, type EnvironmentDiagnostics } from '../../rules';
import type { EntryLoader } from '../../workspace/entry-loader';
import { EntrySieve } from '../../workspace/entry-sieve';
import type { LoadRecord } from '../../workspace/load-record';
import type { Workspace } from '../../workspace/workspace';
import { detached } from './detached';

/** Up to this many loads take so little time that an answer may as well wait for them. */
const fewLoads = 50;
/** A load takes some 50 kB or more. Beyond this many, only those of the selected environments are kept. */
const mostKeptLoads = 1000;

export class Checker {
  /** How many loads have been checked so far. */
  count = 0;

  /** What the rules said of each load, kept until the load goes stale. */
  private readonly byLoad = new WeakMap<LoadRecord, EnvironmentDiagnostics>();
  private hasTooManyLoads = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Loads an entry in one environment and runs the rules on it, unless that is done already. */
  check(entry: EntryLoader, environment: string): EnvironmentDiagnostics {
    return finished(this.checking(entry, environment));
  }

  keepsLoad(entry: EntryLoader, environment: string): boolean {
    return !this.hasTooManyLoads || environment === entry.lastEnvironments[0];
  }

  /** In a large workspace, lets go of a load that is not that of the selected environment. */
  releaseIfSpare(entry: EntryLoader, environment: string): void {
    if (!this.keepsLoad(entry, environment)) entry.release(environment);
  }

  /**
   * Checks each entry in its selected environment, and yields after each. Until the entries are
   * known for certain, it takes for one every candidate that no other reads or mentions.
   */
  *checkSelected(): Work<void> {
    const { workspace } = this;
    if (!workspace.areEntriesCertain) return yield* this.guessEntries();
    for (const entry of workspace.knownEntries) {
      const [environment] = entry.lastEnvironments;
      if (environment === undefined || workspace.files.stat(entry.file) === 'missing') continue;
      yield* this.attempt(this.checking(entry, environment));
      yield;
    }
  }

  /**
   * Checks every candidate in every environment. A candidate that no other one includes is an entry.
   * It yields after each load, so that the caller can pause. After a change the caller must drop it
   * and start again, which repeats only the stale loads.
   */
  *checkAll(): Work<void> {
    const { workspace } = this;
    const candidates = workspace.findCandidates();
    this.hasTooManyLoads =
      workspace.knownEntries.flatMap((entry) => entry.lastEnvironments).length > mostKeptLoads;
    const entries = yield* new EntrySieve(workspace.files).sift(
      candidates,
      (candidate) => workspace.entryFor(candidate),
      (entry) => this.checkedLoads(entry, 'all'),
    );
    workspace.setEntries(entries, candidates);
  }

  /** Whether the known entries need so many loads that nothing should wait for a whole check. */
  hasMuchLeft(): boolean {
    let count = 0;
    for (const entry of this.workspace.knownEntries)
      for (const name of entry.lastEnvironments)
        if (!entry.recorded(name) && ++count > fewLoads) return true;
    return false;
  }

  /** The entries as they are now. After a change, this checks the whole workspace without a pause. */
  entries(): readonly EntryLoader[] {
    if (!this.workspace.isChecked) Array.from(this.checkAll());
    return this.workspace.knownEntries;
  }

  /** As `entries`, but where a whole check would take long, it gives those that are known so far. */
  entriesSoon(): readonly EntryLoader[] {
    const { workspace } = this;
    if (!workspace.isChecked && workspace.knownEntries.length === 0)
      Array.from(this.guessEntries());
    return this.hasMuchLeft() ? workspace.knownEntries : this.entries();
  }

  /** The entry's results that are there without any work, the selected environment first. */
  ready(entry: EntryLoader): EnvironmentDiagnostics[] {
    return entry.lastEnvironments.flatMap((environment) => {
      const load = entry.recorded(environment);
      return (load && entry.isChecked(environment) && this.byLoad.get(load)) || [];
    });
  }

  /** Joins results into what the user is shown, under the user's settings and silencing comments. */
  newCombiner(): Combiner {
    const levels = this.workspace.client.settings?.rules;
    return new Combiner({ levels, textOf: (file) => this.workspace.text(file) });
  }

  optionsFor({ orphan }: EntryLoader) {
    return {
      orphan,
      otherYamlChecker: this.workspace.client.otherYamlChecker,
      onError: (cause: unknown, code: string) =>
        this.onError(new Error(`The rule ${code} failed.`, { cause })),
    };
  }

  private *checking(entry: EntryLoader, environment: string): Work<EnvironmentDiagnostics> {
    const record = entry.record(environment);
    const known = this.byLoad.get(record);
    if (known) return known;
    const run = () => diagnosing(entry.load(environment), this.optionsFor(entry));
    const found = yield* run();
    const diagnostics = this.keepsLoad(entry, environment)
      ? found
      : detached(found, () => finished(run()));
    this.count++;
    // A request may have had the same load checked during a pause.
    return cached(this.byLoad, record, () => ({ entry: entry.file, environment, diagnostics }));
  }

  private *guessEntries(): Work<void> {
    const { workspace } = this;
    const sieve = new EntrySieve(workspace.files);
    const known = new Set(workspace.knownEntries.map(({ file }) => file));
    // Each is asked about only once those before it are loaded.
    function* likely() {
      for (const candidate of workspace.findCandidates())
        if (known.has(candidate.file) || !sieve.isMentioned(candidate)) yield candidate;
    }
    workspace.knownEntries = yield* sieve.sift(
      likely(),
      (candidate) => workspace.entryFor(candidate),
      (entry) => this.checkedLoads(entry, 'selected'),
    );
  }

  /** Gives each load once it is checked, and undefined for a pause. */
  private *checkedLoads(
    entry: EntryLoader,
    which: 'selected' | 'all',
  ): Generator<LoadRecord | undefined, void, undefined> {
    try {
      for (const environment of entry.environments().slice(0, which === 'all' ? undefined : 1))
        yield yield* this.attempt(this.checkedLoad(entry, environment));
      if (which === 'all') entry.forgetFormerReads();
    } catch (error) {
      this.onError(error);
    }
  }

  private *checkedLoad(entry: EntryLoader, environment: string): Work<LoadRecord> {
    // One that is unchecked is loaded all the same, since its files belong to the entry.
    if (entry.isChecked(environment)) yield* this.checking(entry, environment);
    const record = entry.record(environment);
    this.releaseIfSpare(entry, environment);
    return record;
  }

  /** A bug of ours that one load meets must not cost the others. */
  private *attempt<Result>(work: Work<Result>): Work<Result | undefined> {
    try {
      return yield* work;
    } catch (error) {
      return void this.onError(error);
    }
  }
}
