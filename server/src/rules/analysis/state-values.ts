// The state values of a file as they are written, before they are merged.
import { cached } from '../../../../common/src/collections';
import {
  itemsOf,
  unknownConditionOnEntry,
  unknownConditionOnItem,
  type State,
  type ValuesEntry,
} from '../../state';
import { entryOf, type YamlEntry, type YamlNode, type YamlScalar } from '../../yaml';
import { scalarsIn } from './scalars';

const known = new WeakMap<State, readonly YamlNode[]>();

/** Its files and inline maps of state values, those that it hands to sub-helmfiles included. */
export function writtenStateValues(state: State): readonly YamlNode[] {
  return cached(known, state, () => {
    const holders = [
      ...state.parts.flatMap(({ documents }) =>
        documents.flatMap((document) => [
          document,
          entryOf(entryOf(document, 'environments')?.value, state.environment)?.value,
        ]),
      ),
      ...state.includes.map(({ node }) => node),
    ];
    return [
      ...holders.flatMap((holder) => (holder ? itemsOf(holder, 'values') : [])),
      ...state.valuesFiles.flatMap(({ documents }) => documents.slice(0, 1)),
    ].filter(({ kind }) => kind === 'map');
  });
}

/** Gives a function that finds, once for each state, the scalars of its state values that pass a test. */
export function stateScalars(test: (text: string) => boolean) {
  const found = new WeakMap<State, readonly YamlScalar[]>();
  return (state: State): readonly YamlScalar[] =>
    cached(found, state, () => writtenStateValues(state).flatMap((node) => scalarsIn(node, test)));
}

const environmentLayers = new WeakMap<State, readonly YamlNode[]>();

/** The maps that the `values` of the chosen environment come to, in their order. */
export function layersOfEnvironment(state: State): readonly YamlNode[] {
  return cached(environmentLayers, state, () => {
    const entries = state.environments.get(state.environment)?.values ?? [];
    const certain = entries.filter(
      (entry) => !unknownConditionOnItem(entry.kind === 'path' ? entry.path.node : entry.node),
    );
    return certain.flatMap((entry) => layersOf(state, entry));
  });
}

function layersOf(state: State, entry: ValuesEntry): YamlNode[] {
  if (entry.kind === 'inline') return [entry.node];
  const files = state.valuesPaths.find(({ path }) => path.node === entry.path.node)?.files ?? [];
  return files.flatMap(
    (file) => state.valuesFiles.find(({ span }) => span.file === file)?.documents[0] ?? [],
  );
}

export function entryAlong(node: YamlNode, path: readonly string[]): YamlEntry | undefined {
  const [key = '', ...rest] = path;
  const entry = entryOf(node, key);
  if (!entry || unknownConditionOnEntry(entry.value)) return undefined;
  return rest.length > 0 ? entryAlong(entry.value, rest) : entry;
}

export interface Leaf {
  readonly path: readonly string[];
  readonly entry: YamlEntry;
}

const leaves = new WeakMap<YamlNode, readonly Leaf[]>();

/** The entries of a map, at any depth, that hold no further entries. */
export function leavesOf(node: YamlNode): readonly Leaf[] {
  const below = (map: YamlNode, above: readonly string[]): Leaf[] =>
    (map.kind === 'map' ? map.entries : []).flatMap((entry) => {
      if (unknownConditionOnEntry(entry.value)) return [];
      const path = [...above, entry.key.text];
      const isBranch = entry.value.kind === 'map' && entry.value.entries.length > 0;
      return isBranch ? below(entry.value, path) : { path, entry };
    });
  return cached(leaves, node, () => below(node, []));
}
