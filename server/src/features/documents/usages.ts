// Finds where the loads read a file. One file can be read many times: by several includers, in each
// environment and for each release.
import { cached } from '../../../../common/src/collections';
import {
  releaseFiles,
  releasePaths,
  type Load,
  type LoadedRelease,
  type Source,
  type State,
  type Visit,
} from '../../state';
import { enclosing, isAt, pathOf, touches, type SyntaxNode } from '../../syntax';
import { folderOf, isTemplateName } from '../../text/paths';
import type { Range } from '../../text/spans';
import type { EntryFile } from '../../workspace';
import type { YamlNode } from '../../yaml';
import type { Document } from './document';

/** One state as one load has it. */
export interface LoadedState {
  readonly load: Load;
  readonly visit: Visit;
  readonly state: State;
}

/**
 * One time that a load read a file. For a partial, it is the reading of a template that can call
 * the partial.
 */
export interface FileUsage extends LoadedState {
  readonly source: Source;
  /** Set for a release's values file. */
  readonly release?: LoadedRelease;
}

/**
 * Which environments a feature looks at. The selected one is loaded already, while the others may
 * take time, so features ask for them sparingly.
 */
export type WhichEnvironments = 'selected' | 'all';

/** The loads of some entries. Those of the selected environments come first. */
export function loadsOf(entries: readonly EntryFile[], environments: WhichEnvironments): Load[] {
  const selected = entries.map((entry) => entry.load());
  if (environments === 'selected') return selected;
  const all = entries.flatMap((entry) => entry.environments().map((name) => entry.load(name)));
  return [...selected, ...all.filter((load) => !selected.includes(load))];
}

export function statesIn(loads: readonly Load[]): LoadedState[] {
  return loads.flatMap((load) => load.visits.map((visit) => ({ load, visit, state: visit.state })));
}

/**
 * The usages of a file. Of the releases or states that share it, only the first few in each
 * environment are given.
 */
export function usagesOf(document: Document, environments: WhichEnvironments): FileUsage[] {
  return findUsages(document, environments, mostRenders);
}

/** The usages of a file in the selected environment, for every release and not only a sample. */
export function everyUsageOf(document: Document): FileUsage[] {
  return findUsages(document, 'selected', Infinity);
}

function findUsages(
  document: Document,
  environments: WhichEnvironments,
  most: number,
): FileUsage[] {
  const { snapshot, file, role } = document;
  const usages: FileUsage[] = [];
  const counts = new Map<string, number>();
  const roomIn = (environment: string) => Math.max(most - (counts.get(environment) ?? 0), 0);
  const add = (entry: EntryFile, environment: string) => {
    if (roomIn(environment) === 0) return;
    for (const loaded of statesIn([entry.load(environment)])) {
      const releases =
        role === 'partial' && most < Infinity
          ? sampleOf(loaded.load, loaded.state)
          : readersIn(loaded, document).slice(0, roomIn(environment));
      const found = usagesIn(loaded, releases).filter(({ source }) => isSourceOf(document, source));
      usages.push(...found);
      // Any template beside a partial may be the one that calls it, so those are not counted.
      const count = { values: found.length, state: Math.min(found.length, 1), partial: 0 }[role];
      counts.set(environment, (counts.get(environment) ?? 0) + count);
    }
  };
  const entries = snapshot.entriesOf(file);
  for (const entry of entries) add(entry, entry.environment());
  for (const entry of environments === 'all' ? entries : [])
    for (const name of entry.environments()) if (name !== entry.environment()) add(entry, name);
  return usages;
}

function isSourceOf({ file, role }: Document, { span, rendered }: Source): boolean {
  return role === 'partial' ? rendered?.folder === folderOf(file) : span.file === file;
}

/** The releases whose values name a file or, for a partial, a template beside it. Nothing is rendered for this. */
function readersIn({ load, state }: LoadedState, { file, role }: Document): LoadedRelease[] {
  if (role === 'state') return [];
  const isMeant = (named: string) =>
    role === 'partial'
      ? isTemplateName(named) && folderOf(named) === folderOf(file)
      : named === file;
  return state.releases.filter((release) =>
    releasePaths(load, state, release).some(
      ({ role: use, files }) => use === 'release-values' && files.slice(0, 1).some(isMeant),
    ),
  );
}

/** The states that read a file, each once. */
export function statesOf(document: Document, environments: WhichEnvironments): LoadedState[] {
  const { snapshot, file, role } = document;
  return statesIn(loadsOf(snapshot.entriesOf(file), environments)).filter((loaded) =>
    role === 'state'
      ? filesOf(loaded.state).includes(file)
      : usagesIn(loaded, []).some(({ source }) => isSourceOf(document, source)) ||
        readersIn(loaded, document).length > 0,
  );
}

/**
 * The states that read a file in the selected environment or, if that leaves the file out, in the
 * first environment that does not.
 */
export function nearestStates(document: Document): LoadedState[] {
  const selected = statesOf(document, 'selected');
  if (selected.some(({ state }) => !state.skipped)) return selected;
  const loaded = statesOf(document, 'all').filter(({ state }) => !state.skipped);
  const first = loaded.filter(({ load }) => load === loaded[0]?.load);
  return first.length > 0 ? first : selected;
}

/** Every text that a state reads. */
export function usagesIn(
  loaded: LoadedState,
  releases: readonly LoadedRelease[] = sampleOf(loaded.load, loaded.state),
): FileUsage[] {
  const { load, state } = loaded;
  return [
    ...partsOf(loaded),
    ...state.valuesFiles.map((source) => ({ ...loaded, source })),
    ...releases.flatMap((release) =>
      releaseFiles(load, state, release).map((source) => ({ ...loaded, source, release })),
    ),
  ];
}

function partsOf(loaded: LoadedState): FileUsage[] {
  return loaded.state.parts.map((source) => ({ ...loaded, source }));
}

/** A state's own file and its bases. */
export function filesOf(state: State): string[] {
  return [...new Set([state.file, ...state.parts.map(({ span }) => span.file)])];
}

/** The releases that a stretch of a file declares: none in a branch not taken, many in a loop. */
export function releasesWithin(state: State, file: string, range: Range): LoadedRelease[] {
  return state.releases.filter(({ node }) => startsWithin(node, file, range));
}

/** The item of `releases`, or the entry of `templates`, that a node lies in. */
export function itemAround(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return enclosing(node, (candidate) => isAt(pathOf(candidate), 'releases|templates.*'));
}

/** The releases that such an item declares, or that take a field from it. */
export function releasesOfItem(state: State, file: string, item: SyntaxNode): LoadedRelease[] {
  if (!item.key) return releasesWithin(state, file, item);
  const isFromItem = (node: YamlNode) => startsWithin(node, file, item);
  return state.releases.filter(({ fields, lists }) =>
    [...[...fields.values()].map(({ value }) => value), ...[...lists.values()].flat()].some(
      isFromItem,
    ),
  );
}

/** The releases of some states, and of all that those include. */
export function releasesBelow(visits: readonly Visit[]): LoadedRelease[] {
  return visits.flatMap((visit) => [...releasesBelow(visit.children), ...visit.state.releases]);
}

/** The sub-helmfiles that an item of `helmfiles` leads to. */
export function includedBy({ visit }: LoadedState, file: string, range: Range): Visit[] {
  return visit.children.filter(({ include }) => include && startsWithin(include.node, file, range));
}

function startsWithin({ origin }: YamlNode, file: string, range: Range): boolean {
  return origin.file === file && touches(range, origin.start);
}

/** Whether helmfile runs the whole file as a template. */
export function isRendered(document: Document): boolean {
  if (/\.(gotmpl|tpl)$/.test(document.file)) return true;
  return usagesOf(document, 'selected').some(({ source }) => source.rendered);
}

/**
 * A values template can be rendered for a thousand releases, and this many of those renders tell
 * enough.
 */
export const mostRenders = 20;

const samples = new WeakMap<Load, ReadonlySet<LoadedRelease>>();

/**
 * The releases of a state whose values files are evaluated for features: the first few of the load
 * to read each file, and the first of each state. It is a sample because each of them costs a
 * render.
 */
function sampleOf(load: Load, state: State): LoadedRelease[] {
  const sample = cached(samples, load, () => takeSample(load));
  return state.releases.filter((release) => sample.has(release));
}

function takeSample(load: Load): Set<LoadedRelease> {
  const sample = new Set<LoadedRelease>();
  const readers = new Map<string, { count: number; last: State }>();
  for (const { state } of load.visits) {
    for (const release of state.releases) {
      for (const file of releasePaths(load, state, release).flatMap(({ files }) => files)) {
        const { count = 0, last } = readers.get(file) ?? {};
        if (count < mostRenders || last !== state) sample.add(release);
        readers.set(file, { count: count + 1, last: state });
      }
    }
  }
  return sample;
}
