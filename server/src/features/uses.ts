// One file can be read many times: by several includers, in each environment, for each release.
import {
  releaseValues,
  type Load,
  type Release,
  type Source,
  type State,
  type Visit,
} from '../state';
import { enclosing, isAt, pathOf, touches, type SketchNode } from '../syntax';
import { folderOf } from '../text/paths';
import type { Range } from '../text/spans';
import type { Entry } from '../workspace';
import type { YamlNode } from '../yaml';
import { distinct } from './distinct';
import type { Document } from './document';
import { sampleOf } from './sample';

/** One state as one load has it. */
export interface LoadedState {
  readonly load: Load;
  readonly visit: Visit;
  readonly state: State;
}

/** One reading of a text. For a partial, it is that of a template which can call on it. */
export interface Use extends LoadedState {
  readonly source: Source;
  /** Set for a release's values file. */
  readonly release?: Release;
}

/** The selected environment is loaded already. Others may take time, so features ask sparingly. */
export type Reach = 'selected' | 'all';

/** The loads of the selected environments come first. */
export function loadsOf(entries: readonly Entry[], reach: Reach): Load[] {
  const others = (entry: Entry) =>
    reach === 'all' ? entry.environments().filter((name) => name !== entry.environment()) : [];
  return [
    ...entries.map((entry) => entry.load()),
    ...entries.flatMap((entry) => others(entry).map((name) => entry.load(name))),
  ];
}

export function statesIn(loads: readonly Load[]): LoadedState[] {
  return loads.flatMap((load) => load.visits.map((visit) => ({ load, visit, state: visit.state })));
}

/** Of a values file that many releases share, only those of a sample. */
export function usesOf(document: Document, reach: Reach): Use[] {
  return findUses(document, reach, usesIn);
}

/** In the selected environment, for every release. */
export function everyUseOf(document: Document): Use[] {
  return findUses(document, 'selected', (loaded) => usesIn(loaded, loaded.state.releases));
}

function findUses(
  { snapshot, file, role }: Document,
  reach: Reach,
  textsOf: (loaded: LoadedState) => Use[],
): Use[] {
  return statesIn(loadsOf(snapshot.entriesOf(file), reach))
    .flatMap((loaded) => (role === 'state' ? partsOf(loaded) : textsOf(loaded)))
    .filter(({ source }) =>
      role === 'partial' ? source.rendered?.folder === folderOf(file) : source.span.file === file,
    );
}

/** The states that read a file, each once. */
export function statesOf(document: Document, reach: Reach): LoadedState[] {
  const { snapshot, file, role } = document;
  if (role !== 'state') return distinct(usesOf(document, reach), ({ visit }) => visit);
  const states = statesIn(loadsOf(snapshot.entriesOf(file), reach));
  return states.filter(({ state }) => filesOf(state).includes(file));
}

/** Those of the selected environment or, if that leaves the file out, of the first that does not. */
export function nearestStates(document: Document): LoadedState[] {
  const selected = statesOf(document, 'selected');
  if (selected.some(({ state }) => !state.skipped)) return selected;
  const loaded = statesOf(document, 'all').filter(({ state }) => !state.skipped);
  const first = loaded.filter(({ load }) => load === loaded[0]?.load);
  return first.length > 0 ? first : selected;
}

/** Every text that a state reads. */
export function usesIn(
  loaded: LoadedState,
  releases: readonly Release[] = sampleOf(loaded.load, loaded.state),
): Use[] {
  const { load, state } = loaded;
  return [
    ...partsOf(loaded),
    ...state.valuesFiles.map((source) => ({ ...loaded, source })),
    ...releases.flatMap((release) =>
      releaseValues(load, state, release).files.map((source) => ({ ...loaded, source, release })),
    ),
  ];
}

function partsOf(loaded: LoadedState): Use[] {
  return loaded.state.parts.map((source) => ({ ...loaded, source }));
}

/** A state's own file and its bases. */
export function filesOf(state: State): string[] {
  return [...new Set([state.file, ...state.parts.map(({ span }) => span.file)])];
}

/** The releases that a stretch of a file declares: none in a branch not taken, many in a loop. */
export function releasesWithin(state: State, file: string, range: Range): Release[] {
  return state.releases.filter(({ node }) => startsWithin(node, file, range));
}

/** The item of `releases`, or the entry of `templates`, that a node lies in. */
export function itemAround(node: SketchNode | undefined): SketchNode | undefined {
  return enclosing(node, (candidate) => isAt(pathOf(candidate), 'releases|templates.*'));
}

/** The releases that such an item declares, or that take a field from it. */
export function releasesOfItem(state: State, file: string, item: SketchNode): Release[] {
  if (!item.key) return releasesWithin(state, file, item);
  const isFromItem = (node: YamlNode) => startsWithin(node, file, item);
  return state.releases.filter(({ fields, lists }) =>
    [...[...fields.values()].map(({ value }) => value), ...[...lists.values()].flat()].some(
      isFromItem,
    ),
  );
}

/** The releases of some states, and of all that those include. */
export function releasesBelow(visits: readonly Visit[]): Release[] {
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
  return usesOf(document, 'selected').some(({ source }) => source.rendered);
}
