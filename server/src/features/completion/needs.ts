// Suggests releases for an item of `needs`.
import { distinctBy, groupBy } from '../../../../common/src/collections';
import { asScalar, blocksAround, needOf, templateOf, type Destination } from '../../rules';
import { shortestNeed, type LoadedRelease, type State } from '../../state';
import { childOf, hasAction, nodesAt, type Cursor, type SyntaxNode } from '../../syntax';
import { placeKey, spanIn } from '../../text/spans';
import type { Document } from '../documents/document';
import { shownField } from '../documents/secrets';
import {
  isRendered,
  itemAround,
  releasesOfItem,
  nearestStates,
  statesOf,
  type LoadedState,
} from '../documents/usages';
import type { Suggestion } from './suggestion';
import { destinationAt, shownValue, spellerAt } from './written';

type Need = Pick<Suggestion, 'label' | 'text' | 'detail'>;

/** The other releases of the state, each in the shortest form that finds it in every environment. */
export function needSuggestions(document: Document, { owner, word }: Cursor): Suggestion[] {
  const item = itemAround(owner);
  if (!item) return [];
  const listed = new Set(
    childOf(item, 'needs')?.children.map(({ value }) => value?.start !== word.start && value?.text),
  );
  const rendered = isRendered(document);
  const [spell, destination] = [spellerAt(document, word), destinationAt(document, word)];
  const suggestions = statesWith(document, item).flatMap(({ state }): Need[] => {
    const own = releasesOfItem(state, document.file, item);
    const [from] = own;
    // An item that this load lacks, as in a branch not taken, still has its text.
    if (!from) return writtenNeeds(document, item, destination);
    const needed = new Set(
      from.needs
        .filter(({ written }) => listed.has(written.value))
        .flatMap(({ targets }) => targets),
    );
    const piecesFor = lengthsOfNeeds(document, state, item, word.start);
    return state.releases.flatMap((to) => {
      if (own.includes(to) || needed.has(to) || !to.name.value || to.name.unknown) return [];
      const pieces = piecesFor(to);
      const [dependent, target] = [identityOf(state, from), identityOf(state, to)];
      const need = pieces && needOf(dependent, target, (field) => spell(field), pieces);
      const text = need && asScalar(need, destination, rendered);
      if (!need || !text) return [];
      const label = needOf(dependent, target, (field) => shownValue(field), pieces) ?? need;
      return { label, text, detail: shownField(to.chart) };
    });
  });
  return suggestions
    .filter(({ label, text = label }) => !listed.has(text))
    .map((suggestion) => ({ ...suggestion, kind: 'release', range: word }));
}

/** A loop may have no turn in the selected environment, and then another one has to tell. */
function statesWith(document: Document, item: SyntaxNode): LoadedState[] {
  const hasItem = ({ state }: LoadedState) => releasesOfItem(state, document.file, item).length > 0;
  const nearest = nearestStates(document);
  if (nearest.some(hasItem)) return nearest;
  const others = statesOf(document, 'all').filter(hasItem);
  return others.length > 0 ? others.filter(({ load }) => load === others[0]?.load) : nearest;
}

/**
 * Gives a function that says how many pieces a need takes to find a release in every environment.
 * It gives none for a release that some environment lacks, unless the need is under a condition.
 */
function lengthsOfNeeds(document: Document, { key }: State, item: SyntaxNode, offset: number) {
  const blocks = blocksAround(document.syntax.template.nodes, offset);
  const isConditional = blocks.some(({ start }) => start > item.start);
  const environments = statesOf(document, 'all').flatMap(({ state }) => {
    const own = state.key === key ? releasesOfItem(state, document.file, item) : [];
    const dependents = distinctBy(
      own,
      ({ idContext, namespace }) => `${idContext.value}/${namespace.value}`,
    );
    if (own.length === 0) return [];
    const byName = groupBy(state.releases, ({ name }) => name.value);
    const byPlace = groupBy(state.releases, ({ declaration }) => placeKey(declaration));
    return { state, dependents, byName, byPlace };
  });
  return (to: LoadedRelease): number | undefined => {
    let most = 1;
    for (const { state, dependents, byName, byPlace } of environments) {
      const [namesakes = [], declared = []] = [
        byName.get(to.name.value),
        byPlace.get(placeKey(to.declaration)),
      ];
      const same =
        namesakes.find((one) => declared.includes(one)) ??
        (declared.length === 1 ? declared[0] : namesakes[0]);
      if (!same && !isConditional) return undefined;
      if (!same) continue;
      for (const from of dependents) {
        const need = shortestNeed(identityOf(state, from), identityOf(state, same));
        most = Math.max(most, need.split('/').length);
      }
    }
    return most;
  };
}

type Identity = Pick<LoadedRelease, 'name' | 'namespace' | 'idContext'>;

/**
 * The fields that make up a release's id. In half-typed YAML a field that is not written is
 * unknown, and is taken here as not set.
 */
function identityOf(state: State, { name, namespace, idContext }: LoadedRelease): Identity {
  const inherited = state.helmDefaults.get('kubeContext')?.value;
  const context = inherited?.kind === 'scalar' ? inherited.text : '';
  return {
    name,
    namespace: namespace.unknown?.failed ? { value: '' } : namespace,
    idContext: idContext.unknown?.failed ? { value: context } : idContext,
  };
}

function writtenNeeds(document: Document, item: SyntaxNode, destination: Destination): Need[] {
  const field = (node: SyntaxNode, key: string) => childOf(node, key)?.value;
  return nodesAt(document.syntax.parts, 'releases.*').flatMap((other) => {
    const [name, namespace] = [field(other, 'name')?.text, field(other, 'namespace')];
    if (other === item || !name || hasAction(name)) return [];
    const detail = field(other, 'chart')?.text;
    if (!namespace || namespace.text === field(item, 'namespace')?.text)
      return { label: name, detail };
    const origin = spanIn(document, namespace);
    const written = hasAction(namespace.text)
      ? templateOf({ value: '', origin }, destination)
      : namespace.text;
    return written === undefined ? [] : { label: `${written}/${name}`, detail };
  });
}
