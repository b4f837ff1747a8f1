// One load's access to files, OS variables and settings.
import { cached } from '../../../../common/src/collections';
import { CachingReader } from '../caching/caching-reader';
import {
  LoadCache,
  type EnvironmentCache,
  type Question,
  type SharedCache,
} from '../caching/load-cache';
import { RecentRenders } from './recent-renders';
import type { FileProblem, Files, FileText, Load, PathKind } from '../model';
import { settingsOf, type LoadOptions, type Settings } from '../model/options';

const readers = new WeakMap<Load, Reader>();
const renders = new WeakMap<SharedCache, RecentRenders>();

/**
 * Every question goes through `CachingReader`, so that the next load can reuse a result if it gets
 * the same answers.
 */
export class Reader extends CachingReader implements Files {
  readonly settings: Settings;
  readonly cache: EnvironmentCache;
  readonly renders: RecentRenders;
  /** The names of the OS variables that templates have asked for. */
  readonly variablesRead = new Set<string>();

  constructor(readonly options: LoadOptions) {
    const { shared, environments } = options.cache ?? new LoadCache();
    super(shared.parses);
    this.renders = cached(renders, shared, () => new RecentRenders());
    this.settings = settingsOf(options);
    const signature = JSON.stringify(this.settings);
    const known = environments.get(this.settings.environment);
    this.cache =
      known?.signature === signature
        ? known
        : {
            signature,
            releaseValues: new Map(),
            releaseFiles: new Map(),
            releaseLoadNotes: new Map(),
          };
    environments.set(this.settings.environment, this.cache);
  }

  /** The reader that made a load, for what is worked out later on demand. */
  static of(load: Load): Reader {
    return readers.get(load) ?? new Reader(load.options);
  }

  attachTo(load: Load): void {
    readers.set(load, this);
  }

  read(path: string): FileText | FileProblem {
    return this.ask('read', path) as FileText | FileProblem;
  }

  stat(path: string): PathKind {
    return this.ask('stat', path) as PathKind;
  }

  list(path: string): readonly string[] | undefined {
    return this.ask('list', path) as readonly string[] | undefined;
  }

  realPath(path: string): string {
    return this.ask('realPath', path) as string;
  }

  variable(name: string): string | undefined {
    return this.ask('variable', name) as string | undefined;
  }

  protected answer(question: Question, subject: string): unknown {
    const { files, variables } = this.options;
    if (question !== 'variable') return files[question](subject);
    this.variablesRead.add(subject);
    return variables && Object.hasOwn(variables, subject) ? variables[subject] : undefined;
  }
}

/** The OS variables that the templates of a load, and the values evaluated since, have read. */
export function variablesReadBy(load: Load): [name: string, value: string][] {
  const reader = Reader.of(load);
  return [...reader.variablesRead].map((name) => [name, reader.variable(name) ?? '']);
}
