// The way in to this layer: walks the tree of state files that one helmfile command would visit.
import { areEqual, type Unknown } from '../../template';
import { folderOf } from '../../text/paths';
import { placeKey, type Origin } from '../../text/spans';
import { answersOf } from '../caching/caching-reader';
import type {
  EnvironmentScope,
  Fault,
  FaultDetail,
  Include,
  Load,
  State,
  Visit,
  Written,
} from '../model';
import type { LoadOptions } from '../model/options';
import { LoadNotes, isLimit } from '../sources/load-notes';
import { Reader } from '../sources/reader';
import { emptyScope } from '../values/scope';
import { scopeInputs } from '../values/template-data';
import { commandLineScope, entryPath, EntryError, stateFilesIn } from './entry';
import { loadState, numbered } from './state';

/**
 * These limits are far above what real workspaces need. Files that each include the next twice
 * reach them fast.
 */
const limits = {
  depth: { what: 'levels of sub-helmfiles', limit: 50 },
  states: { what: 'state files in one load', limit: 3000 },
  releases: { what: 'releases in one load', limit: 50_000 },
};

/** Loads an entry as helmfile would, but runs nothing and carries on after every fault. */
export function load(options: LoadOptions): Load {
  const reader = new Reader(options);
  const { cache, settings } = reader;
  const work = reader.perform(cache.load, [], () => new Walk(reader).run());
  cache.load = work;

  const files = new Set<string>();
  for (const { question, subject, answer } of answersOf(work)) {
    if (question === 'read' && 'text' in (answer as object)) files.add(subject);
  }
  const tree = work.value as Tree;
  const loaded = { ...tree, options, environment: settings.environment, files };
  reader.attachTo(loaded);
  forgetGoneReleases(reader, tree);
  return loaded;
}

type Tree = Omit<Load, 'options' | 'environment' | 'files'>;

/** The includer of a state file, and the `helmfiles` entry that names the file. */
interface IncludeStep {
  readonly parent: Visit;
  readonly include: Include;
}

class Walk {
  private readonly visits: Visit[] = [];
  private readonly faults: Fault[] = [];
  private readonly counts = new Map<string, number>();
  /**
   * The files that went past a limit. Each attempt at one takes as long as the limit allows, so it
   * is not visited again.
   */
  private readonly overLimit = new Set<string>();
  private states = 0;
  private releases = 0;
  private isStopped = false;

  constructor(private readonly reader: Reader) {}

  run(): Tree {
    try {
      const roots = this.visitPath(entryPath(this.reader), this.reader.settings.cwd);
      const states = this.visits.map(({ state }) => state);
      const faults = [...states.flatMap((state) => state.faults), ...this.faults];
      const unknownContent = states.flatMap((state) => state.unknownContent);
      return { roots, visits: this.visits, faults, unknownContent };
    } catch (error) {
      if (!(error instanceof EntryError)) throw error;
      return { refusal: error.message, roots: [], visits: [], faults: [], unknownContent: [] };
    }
  }

  private visitPath(path: string, cwd: string, via?: IncludeStep): Visit[] {
    const files = this.reader.stat(path) === 'folder' ? stateFilesIn(this.reader, path) : [path];
    // helmfile changes into the folder of each file, unless it runs several side by side.
    const stays = files.length > 1 && this.reader.settings.has.parallelFolders;
    return files.flatMap((file) => this.visitFile(file, stays ? cwd : folderOf(file), via) ?? []);
  }

  private visitFile(file: string, cwd: string, via?: IncludeStep): Visit | undefined {
    const given = via ? this.scopeFor(via.include) : this.scopeFromFlags(file, cwd);
    if (via && !this.mayEnter(file, via)) return undefined;
    const unknownCondition = via?.include.unknownCondition ?? via?.parent.unknownCondition;
    const state = this.stateOf(file, cwd, given, unknownCondition, via);
    this.states++;
    this.releases += state.releases.length;
    if (state.faults.some(isLimit)) this.overLimit.add(file);

    const children: Visit[] = [];
    const visit: Visit = {
      state,
      ...via,
      children,
      selectors: via && this.selectorsFor(via),
      unknownCondition,
    };
    for (const include of state.includes) {
      for (const path of include.reference.files) {
        children.push(...this.visitPath(path, cwd, { parent: visit, include }));
      }
    }
    this.visits.push(visit);
    return visit;
  }

  private stateOf(
    file: string,
    cwd: string,
    given?: EnvironmentScope,
    unknownCondition?: Unknown,
    via?: IncludeStep,
  ): State {
    const { reader } = this;
    const key = numbered(this.counts, file);
    const namedAt = (): Origin => via?.include.reference.path.origin ?? { file, start: 0, end: 0 };
    const inheritedSections = via?.include.inherits.length
      ? { parent: via.parent.state, sections: via.include.inherits }
      : undefined;
    // A file that cannot be read is reported where it is named. That place moves with edits, so it
    // is an input of the cache.
    const place = 'text' in reader.read(file) ? undefined : JSON.stringify(namedAt());
    const inputs = [
      cwd,
      place,
      inheritedSections?.parent,
      unknownCondition?.placeholder(),
      ...(given ? scopeInputs(given) : []),
    ];
    return reader.step(`state ${key}`, inputs, () =>
      loadState(reader, { key, file, cwd, namedAt, given, inheritedSections, unknownCondition }),
    );
  }

  private scopeFor({ givenValues: values }: Include): EnvironmentScope | undefined {
    if (!values) return undefined;
    const scope = emptyScope(this.reader.settings);
    return scope.has.entryValuesPatch ? { ...scope, overrides: values } : { ...scope, values };
  }

  private scopeFromFlags(file: string, cwd: string): EnvironmentScope | undefined {
    const notes = new LoadNotes(this.reader, cwd);
    const scope = commandLineScope(notes, file);
    this.faults.push(...notes.faults);
    return scope;
  }

  private selectorsFor({ parent, include }: IncludeStep): readonly Written<string>[] | undefined {
    const byDefault = this.reader.settings.inheritsSelectors && !include.selectors;
    return byDefault || include.selectorsInherited ? parent.selectors : (include.selectors ?? []);
  }

  private mayEnter(file: string, via: IncludeStep): boolean {
    if (this.isStopped || this.overLimit.has(file)) return false;
    const chain: Visit[] = [];
    for (let visit: Visit | undefined = via.parent; visit; visit = visit.parent)
      chain.unshift(visit);
    const cycle = this.cycleOf(file, via, chain);
    const passed =
      (chain.length >= limits.depth.limit && limits.depth) ||
      (this.states >= limits.states.limit && limits.states) ||
      (this.releases >= limits.releases.limit && limits.releases);
    if (cycle) this.report(via, { kind: 'include-cycle', files: cycle });
    else if (passed) this.report(via, { kind: 'limit', ...passed });
    this.isStopped = !cycle && passed !== false;
    return !cycle && !passed;
  }

  /**
   * helmfile refuses a file that names itself. Through others, a file may be included again as long
   * as its values differ, since they may end the recursion.
   */
  private cycleOf(
    file: string,
    { include }: IncludeStep,
    chain: readonly Visit[],
  ): string[] | undefined {
    const real = this.reader.realPath(file);
    const start = chain.findLastIndex(
      ({ state }, index) =>
        this.reader.realPath(state.file) === real &&
        ((index === chain.length - 1 && include.reference.files.includes(state.file)) ||
          areEqual(state.givenValues, include.givenValues)),
    );
    return start < 0 ? undefined : [...chain.slice(start).map(({ state }) => state.file), file];
  }

  private report({ parent, include }: IncludeStep, detail: FaultDetail): void {
    const stops = (include.unknownCondition ?? parent.unknownCondition) ? 'nothing' : 'list';
    const { origin } = include.reference.path;
    const isKnown = this.faults.some((each) => placeKey(each.origin) === placeKey(origin));
    if (!isKnown) this.faults.push({ origin, stops, ...detail });
  }
}

function forgetGoneReleases({ cache }: Reader, { visits }: Tree): void {
  const count = visits.reduce((sum, { state }) => sum + state.releases.length, 0);
  for (const table of [cache.releaseValues, cache.releaseFiles, cache.releaseLoadNotes]) {
    if (table.size <= count) continue;
    const live = new Set(visits.flatMap(({ state }) => state.releases.map(({ key }) => key)));
    for (const key of table.keys()) if (!live.has(key)) table.delete(key);
  }
}
