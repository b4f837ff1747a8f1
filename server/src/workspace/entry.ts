import type { EntryOptions } from '../../../common/src/protocol';
import {
  discoverEnvironments,
  load,
  LoadCache,
  type Files,
  type Load,
  type LoadOptions,
} from '../state';
import { folderOf } from '../text/paths';
import { Recorder } from './recorder';
import type { Entry } from './snapshot';

/** All that a load depends on beside files. An entry is made anew when any of it changes. */
export interface EntrySetup {
  readonly file: string;
  readonly cwd?: string;
  readonly orphan: boolean;
  readonly options: EntryOptions;
  readonly files: Files;
  readonly common: Pick<LoadOptions, 'variables' | 'helmfileVersion' | 'cacheFolder'>;
  /** Asked each time, since picking another environment changes no load. */
  readonly picked: () => string | undefined;
  /** Checks the picked environment and no other. */
  readonly onlyPicked: boolean;
}

interface Recorded<T> {
  readonly value: T;
  readonly recorder: Recorder;
}

/** An entry with its loads, each kept until a path that it asked about changes. */
export class LoadedEntry implements Entry {
  readonly file: string;
  readonly cwd: string;
  readonly orphan: boolean;
  readonly options: EntryOptions;
  /** Grows whenever one of its loads goes stale. */
  revision = 0;
  /** The last answer of `environments`. Finding them again may take several loads. */
  lastEnvironments: readonly string[] = [];

  private readonly cache = new LoadCache();
  private readonly loads = new Map<string, Recorded<Load>>();
  private declared: Recorded<ReturnType<typeof discoverEnvironments>> | undefined;
  /** The files that stale loads had read, which stand in until they are loaded again. */
  private readonly formerTexts = new Map<string, ReadonlySet<string>>();

  constructor(private readonly setup: EntrySetup) {
    this.file = setup.file;
    this.cwd = setup.cwd ?? folderOf(setup.file);
    this.orphan = setup.orphan;
    this.options = setup.options;
  }

  environment(): string {
    return this.setup.picked() ?? this.discover().start;
  }

  environments(): readonly string[] {
    const others = this.setup.onlyPicked ? [] : this.discover().checked;
    return (this.lastEnvironments = [...new Set([this.environment(), ...others])]);
  }

  /** All that can be picked, in the order in which they are declared. */
  choices(): string[] {
    const { names, checked } = this.discover();
    return [...new Set([...names, ...checked, this.environment()])];
  }

  load(environment = this.environment()): Load {
    let loaded = this.loads.get(environment);
    if (!loaded) {
      loaded = this.record((options) => load({ ...options, environment }));
      this.loads.set(environment, loaded);
    }
    return loaded.value;
  }

  /** The load, if it is there without any work. */
  loaded(environment: string): Load | undefined {
    return this.loads.get(environment)?.value;
  }

  /** Whether it read the file's text, as far as is known without loading anything. */
  hasRead(file: string): boolean {
    return this.readersOf(file).length > 0;
  }

  /** Whether it reads the file as a state file or a base. The selected environment is asked first. */
  isState(file: string): boolean {
    const isStateIn = (environment: string) =>
      this.load(environment).visits.some(
        ({ state }) => state.file === file || state.bases.some(({ files }) => files.includes(file)),
      );
    if (file === this.file) return true;
    const selected = this.lastEnvironments[0] ?? this.environment();
    const readers = this.readersOf(file);
    return readers.includes(selected) ? isStateIn(selected) : readers.some(isStateIn);
  }

  /** Everything that was read for one environment, by the load and by the rules. */
  textsIn(environment: string): ReadonlySet<string> {
    return this.loads.get(environment)?.recorder.texts ?? new Set();
  }

  /** To be called once all its environments are loaded and checked. */
  forgetFormerTexts(): void {
    this.formerTexts.clear();
  }

  /** Drops what depends on any of these paths. Says whether there was something. */
  invalidate(paths: readonly string[]): boolean {
    const isStale = ({ recorder }: Recorded<unknown>) =>
      paths.some((path) => recorder.asked.has(path));
    const { revision } = this;
    for (const [environment, loaded] of this.loads) {
      if (!isStale(loaded)) continue;
      this.loads.delete(environment);
      this.formerTexts.set(environment, loaded.recorder.texts);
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
    return [...current, ...this.formerTexts].flatMap(([name, texts]) =>
      texts.has(file) ? name : [],
    );
  }

  private discover() {
    return (this.declared ??= this.record(discoverEnvironments)).value;
  }

  private record<T>(work: (options: LoadOptions) => T): Recorded<T> {
    const recorder = new Recorder(this.setup.files);
    const { file, cwd, cache } = this;
    const options = { ...this.setup.common, ...this.options, files: recorder, file, cwd, cache };
    return { value: work(options), recorder };
  }
}
