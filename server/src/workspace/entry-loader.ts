// Loads one entry file in each environment, and keeps every load until a file that it read changes.
import { cached } from '../../../common/src/collections';
import { inStartingOrder, isProduction } from '../../../common/src/environment-order';
import type { EntryOptions } from '../../../common/src/protocol';
import {
  discoverEnvironments,
  load,
  LoadCache,
  type Files,
  type Load,
  type LoadOptions,
  type SharedCache,
} from '../state';
import { folderOf } from '../text/paths';
import { recordOf, type LoadRecord } from './load-record';
import { RecordingFiles } from './recording-files';
import type { EntryFile } from './snapshot';

/** All that a load depends on beside files. A new `EntryLoader` is made when any of it changes. */
export interface EntrySetup {
  readonly file: string;
  readonly cwd?: string;
  readonly orphan: boolean;
  readonly options: EntryOptions;
  readonly files: Files;
  readonly common: Pick<LoadOptions, 'variables' | 'helmfileVersion' | 'cacheFolder'>;
  /**
   * The environment that the user picked. It is a function because picking another one makes no
   * load stale.
   */
  readonly picked: () => string | undefined;
  /** Set where only the picked environment is to be checked. */
  readonly onlyPicked: boolean;
  /** Whether the user has asked that an environment be left unchecked. */
  readonly isUnchecked: (environment: string) => boolean;
  /** Set where someone is shown the environment that is started in, which is then checked too. */
  readonly showsStart: boolean;
}

/** An entry file with its loads, one for each environment. */
export class EntryLoader implements EntryFile {
  readonly file: string;
  readonly cwd: string;
  readonly orphan: boolean;
  readonly options: EntryOptions;
  /** A counter that grows whenever one of the entry's loads goes stale. */
  revision = 0;
  /**
   * The last answer of `environments()`, for callers that cannot afford the loads that a new one
   * may take.
   */
  lastEnvironments: readonly string[] = [];

  /** The environment to start in, and the one that was preferred when it was chosen. */
  private started: { name: string; preferred: string } | undefined;
  private readonly cache: LoadCache;
  private readonly loads = new Map<string, LoadRecord>();
  private declared:
    { value: ReturnType<typeof discoverEnvironments>; recorder: RecordingFiles } | undefined;
  /**
   * By environment, the files that a stale load had read. They stand in until that environment is
   * loaded again.
   */
  private readonly formerlyRead = new Map<string, ReadonlySet<string>>();

  constructor(
    private readonly setup: EntrySetup,
    shared: SharedCache,
  ) {
    this.cache = new LoadCache(shared);
    this.file = setup.file;
    this.cwd = setup.cwd ?? folderOf(setup.file);
    this.orphan = setup.orphan;
    this.options = setup.options;
  }

  environment(): string {
    return this.setup.picked() ?? this.start();
  }

  environments(): readonly string[] {
    const others = this.setup.onlyPicked ? [] : this.discover().checked;
    return (this.lastEnvironments = [...new Set([this.environment(), ...others])]);
  }

  /** Whether the rules run on one of `environments()`. The others are only loaded. */
  isChecked(environment: string): boolean {
    const { isUnchecked, picked, showsStart } = this.setup;
    if (!isUnchecked(environment)) return true;
    return environment === (showsStart ? this.environment() : picked());
  }

  /** The choices that the files do not use, such as a placeholder. */
  unused(): string[] {
    const { names, checked } = this.discover();
    return names.filter((name) => !checked.includes(name));
  }

  /** The environments in use that are known to fail. This loads nothing. */
  failing(): string[] {
    return this.lastEnvironments.filter((name) => this.loads.get(name)?.fails);
  }

  /** The environments in use that `-e` leaves out. */
  passedOver(): readonly string[] {
    return this.setup.onlyPicked ? this.discover().checked : [];
  }

  /** The environments that the user can pick, in the order in which they are declared. */
  choices(): string[] {
    const { names, checked } = this.discover();
    return [...new Set([...names, ...checked, this.environment()])];
  }

  load(environment = this.environment()): Load {
    const record = this.record(environment);
    return (record.load ??= load({ ...this.optionsWith(record.recorder), environment }));
  }

  /** It is the same object until the load goes stale. */
  record(environment: string): LoadRecord {
    return cached(this.loads, environment, () => {
      const recorder = new RecordingFiles(this.setup.files);
      return recordOf(load({ ...this.optionsWith(recorder), environment }), recorder);
    });
  }

  /** As `record`, but this never loads anything. */
  recorded(environment: string): LoadRecord | undefined {
    return this.loads.get(environment);
  }

  /** Frees the memory of an environment's load. Its record stays. */
  release(environment: string): void {
    const record = this.loads.get(environment);
    if (record) record.load = undefined;
    this.cache.environments.delete(environment);
  }

  /** Whether the entry read a file's text, as far as is known without loading anything. */
  hasRead(file: string): boolean {
    for (const { recorder } of this.loads.values()) if (recorder.texts.has(file)) return true;
    return [...this.formerlyRead.values()].some((texts) => texts.has(file));
  }

  /**
   * Whether the entry reads a file as a state file or a base. The selected environment is asked
   * first.
   */
  isState(file: string): boolean {
    const isStateIn = (environment: string) =>
      this.record(environment).states.some(
        (state) => state.file === file || state.sources.includes(file),
      );
    if (file === this.file) return true;
    const selected = this.lastEnvironments[0] ?? this.environment();
    const readers = this.readersOf(file);
    return readers.includes(selected) ? isStateIn(selected) : readers.some(isStateIn);
  }

  /** The paths on which one environment's load rests, and the choice of the selected environment. */
  pathsBehind(environment: string): Set<string> {
    const records = [this.declared, this.loads.get(environment)];
    return new Set([this.file, ...records.flatMap((one) => [...(one?.recorder.asked ?? [])])]);
  }

  /**
   * Forgets what stale loads had read. Call it once every environment is loaded and checked again.
   */
  forgetFormerReads(): void {
    this.formerlyRead.clear();
  }

  /** Drops the loads that asked about any of these paths, and returns whether there were some. */
  invalidate(paths: readonly string[]): boolean {
    const isStale = ({ recorder }: Pick<LoadRecord, 'recorder'>) =>
      paths.some((path) => recorder.asked.has(path));
    const { revision } = this;
    for (const [environment, loaded] of this.loads) {
      if (!isStale(loaded)) continue;
      this.loads.delete(environment);
      this.formerlyRead.set(environment, loaded.recorder.texts);
      this.revision++;
    }
    if (this.declared && isStale(this.declared)) {
      this.declared = undefined;
      this.revision++;
    }
    return this.revision !== revision;
  }

  /** The environments in which the file was read. */
  private readersOf(file: string): string[] {
    const current = [...this.loads].map(([name, { recorder }]) => [name, recorder.texts] as const);
    return [...current, ...this.formerlyRead].flatMap(([name, texts]) =>
      texts.has(file) ? name : [],
    );
  }

  /**
   * The first environment that loads, though production is never chosen for that reason. The choice
   * then stands, since a mistake that is being typed must not change where a sync would go.
   */
  private start(): string {
    const { checked, start } = this.discover();
    const wanted = inStartingOrder(checked.filter((name) => !this.setup.isUnchecked(name)));
    const [first = start, ...others] = wanted;
    if (this.started?.preferred !== first || !wanted.includes(this.started.name)) {
      const spare = others.filter((name) => !isProduction(name));
      const loads = (name: string) => !this.record(name).fails;
      const name = (spare.length > 0 ? [first, ...spare].find(loads) : undefined) ?? first;
      this.started = { name, preferred: first };
    }
    return this.started.name;
  }

  private discover() {
    if (this.declared) return this.declared.value;
    const recorder = new RecordingFiles(this.setup.files);
    this.declared = { value: discoverEnvironments(this.optionsWith(recorder)), recorder };
    return this.declared.value;
  }

  private optionsWith(files: RecordingFiles): LoadOptions {
    const { file, cwd, cache } = this;
    return { ...this.setup.common, ...this.options, files, file, cwd, cache };
  }
}
