// Finds where the loads read a file. One file can be read many times: by several includers, in each
// environment and for each release.
import { cached, distinctBy } from '../../../../common/src/collections';
import {
  releasePaths,
  releaseValues,
  type Load,
  type LoadedRelease,
  type Source,
  type State,
  type Visit,
} from '../../state';
import { enclosing, isAt, pathOf, touches, type SyntaxNode } from '../../syntax';
import { folderOf } from '../../text/paths';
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
 * The usages of a file. For a values file that many releases share, only those of a sample of the
 * releases are given.
 */
export function usagesOf(document: Document, environments: WhichEnvironments): FileUsage[] {
  return findUsages(document, environments, usagesIn);
}

/** The usages of a file in the selected environment, for every release and not only a sample. */
export function everyUsageOf(document: Document): FileUsage[] {
  return findUsages(document, 'selected', (loaded) => usagesIn(loaded, loaded.state.releases));
}

function findUsages(
  { snapshot, file, role }: Document,
  environments: WhichEnvironments,
  textsOf: (loaded: LoadedState) => FileUsage[],
): FileUsage[] {
  return statesIn(loadsOf(snapshot.entriesOf(file), environments))
    .flatMap((loaded) => (role === 'state' ? partsOf(loaded) : textsOf(loaded)))
    .filter(({ source }) =>
      role === 'partial' ? source.rendered?.folder === folderOf(file) : source.span.file === file,
    );
}

/** The states that read a file, each once. */
export function statesOf(document: Document, environments: WhichEnvironments): LoadedState[] {
  const { snapshot, file, role } = document;
  if (role !== 'state') return distinctBy(usagesOf(document, environments), ({ visit }) => visit);
  const states = statesIn(loadsOf(snapshot.entriesOf(file), environments));
  return states.filter(({ state }) => filesOf(state).includes(file));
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
      releaseValues(load, state, release).files.map((source) => ({ ...loaded, source, release })),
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
 * to read each file, and the first of each state. It is a sample because what is evaluated for a
 * release stays in memory.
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
