// The tree of state files that one helmfile command would visit.
import { isDeepStrictEqual } from 'node:util';
import type { Unknown } from '../template';
import { folderOf } from '../text/paths';
import type { Origin } from '../text/spans';
import { commandLineScope, entryPath, Refusal, stateFilesIn } from './entry';
import type { Fault, FaultDetail } from './faults';
import { Findings, isLimit } from './findings';
import type { Include, Load, Scope, State, Visit, Written } from './model';
import type { LoadOptions } from './options';
import { answersOf, Reader } from './reader';
import { scopeInputs } from './rendering';
import { loadState, numbered } from './state';
import { emptyScope } from './values/scope';

/** Far above what real workspaces need. Files that include each other twice over reach them fast. */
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

type Tree = Pick<Load, 'refusal' | 'roots' | 'visits' | 'faults' | 'gaps'>;

/** The way to a state file. */
interface Way {
  readonly parent: Visit;
  readonly include: Include;
}

class Walk {
  private readonly visits: Visit[] = [];
  private readonly faults: Fault[] = [];
  private readonly counts = new Map<string, number>();
  /** Each attempt at such a file takes as long as the limit allows, so there is only one. */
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
      return { roots, visits: this.visits, faults, gaps: states.flatMap((state) => state.gaps) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { refusal: error.message, roots: [], visits: [], faults: [], gaps: [] };
    }
  }

  private visitPath(path: string, cwd: string, way?: Way): Visit[] {
    const files = this.reader.stat(path) === 'folder' ? stateFilesIn(this.reader, path) : [path];
    // helmfile changes into the folder of a single file, and stays where it is for several.
    return files.flatMap(
      (file) => this.visitFile(file, files.length > 1 ? cwd : folderOf(file), way) ?? [],
    );
  }

  private visitFile(file: string, cwd: string, way?: Way): Visit | undefined {
    const given = way ? this.scopeFor(way.include) : this.scopeFromFlags(file, cwd);
    if (way && !this.mayEnter(file, way)) return undefined;
    const uncertain = way?.include.uncertain ?? way?.parent.uncertain;
    const state = this.stateOf(file, cwd, given, uncertain, way);
    this.states++;
    this.releases += state.releases.length;
    if (state.faults.some(isLimit)) this.overLimit.add(file);

    const children: Visit[] = [];
    const visit = { state, ...way, children, selectors: way && this.selectorsFor(way), uncertain };
    for (const include of state.includes) {
      for (const path of include.reference.files) {
        children.push(...this.visitPath(path, cwd, { parent: visit, include }));
      }
    }
    this.visits.push(visit);
    return visit;
  }

  private stateOf(file: string, cwd: string, given?: Scope, uncertain?: Unknown, way?: Way): State {
    const { reader } = this;
    const key = numbered(this.counts, file);
    const namedAt = (): Origin => way?.include.reference.path.origin ?? { file, start: 0, end: 0 };
    const heritage = way?.include.inherits.length
      ? { parent: way.parent.state, sections: way.include.inherits }
      : undefined;
    // A file that cannot be read is reported where it is named, and that place moves.
    const place = 'text' in reader.read(file) ? undefined : JSON.stringify(namedAt());
    const inputs = [
      cwd,
      place,
      heritage?.parent,
      uncertain?.placeholder(),
      ...(given ? scopeInputs(given) : []),
    ];
    return reader.step(`state ${key}`, inputs, () =>
      loadState(reader, { key, file, cwd, namedAt, given, heritage, uncertain }),
    );
  }

  private scopeFor({ givenValues: values }: Include): Scope | undefined {
    return values && { ...emptyScope(this.reader.settings.environment), values };
  }

  private scopeFromFlags(file: string, cwd: string): Scope | undefined {
    const findings = new Findings(this.reader, cwd);
    const scope = commandLineScope(findings, file);
    this.faults.push(...findings.faults);
    return scope;
  }

  private selectorsFor({ parent, include }: Way): readonly Written<string>[] | undefined {
    const byDefault = this.reader.settings.inheritsSelectors && !include.selectors;
    return byDefault || include.selectorsInherited ? parent.selectors : (include.selectors ?? []);
  }

  private mayEnter(file: string, way: Way): boolean {
    if (this.isStopped || this.overLimit.has(file)) return false;
    const chain: Visit[] = [];
    for (let visit: Visit | undefined = way.parent; visit; visit = visit.parent)
      chain.unshift(visit);
    const cycle = this.cycleOf(file, way, chain);
    const passed =
      (chain.length >= limits.depth.limit && limits.depth) ||
      (this.states >= limits.states.limit && limits.states) ||
      (this.releases >= limits.releases.limit && limits.releases);
    if (cycle) this.report(way, { kind: 'include-cycle', files: cycle });
    else if (passed) this.report(way, { kind: 'limit', ...passed });
    this.isStopped = !cycle && passed !== false;
    return !cycle && !passed;
  }

  /**
   * helmfile refuses a file that names itself. Through others, a file may be included again as long
   * as its values differ, since they may end the recursion.
   */
  private cycleOf(file: string, { include }: Way, chain: readonly Visit[]): string[] | undefined {
    const real = this.reader.realPath(file);
    const start = chain.findLastIndex(
      ({ state }, index) =>
        this.reader.realPath(state.file) === real &&
        ((index === chain.length - 1 && include.reference.files.includes(state.file)) ||
          isDeepStrictEqual(state.givenValues, include.givenValues)),
    );
    return start < 0 ? undefined : [...chain.slice(start).map(({ state }) => state.file), file];
  }

  private report({ parent, include }: Way, detail: FaultDetail): void {
    const stops = (include.uncertain ?? parent.uncertain) ? 'nothing' : 'list';
    const { origin } = include.reference.path;
    const isKnown = this.faults.some(
      (each) => each.origin.start === origin.start && each.origin.file === origin.file,
    );
    if (!isKnown) this.faults.push({ origin, stops, ...detail });
  }
}

function forgetGoneReleases({ cache }: Reader, { visits }: Tree): void {
  const count = visits.reduce((sum, { state }) => sum + state.releases.length, 0);
  for (const table of [cache.releaseValues, cache.releaseFindings]) {
    if (table.size <= count) continue;
    const live = new Set(visits.flatMap(({ state }) => state.releases.map(({ key }) => key)));
    for (const key of table.keys()) if (!live.has(key)) table.delete(key);
  }
}
