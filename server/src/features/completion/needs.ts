// Suggests releases for an item of `needs`.
import { shortestNeed, type LoadedRelease, type State } from '../../state';
import { childOf, hasAction, nodesAt, type Cursor, type SyntaxNode } from '../../syntax';
import type { Document } from '../documents/document';
import { textAt, unquoted } from '../documents/places';
import { isSecretField, shownField } from '../documents/secrets';
import { isRendered, itemAround, releasesOfItem, nearestStates } from '../documents/usages';
import type { Suggestion } from './suggestion';

type Need = Pick<Suggestion, 'label' | 'text' | 'detail'>;

/** The other releases of the state, each in the shortest form that finds it from here. */
export function needSuggestions(document: Document, { owner, word }: Cursor): Suggestion[] {
  const item = itemAround(owner);
  if (!item) return [];
  const listed = new Set(
    childOf(item, 'needs')?.children.map(({ value }) => value?.start !== word.start && value?.text),
  );
  const rendered = isRendered(document);
  const suggestions = nearestStates(document).flatMap(({ state }): Need[] => {
    const own = releasesOfItem(state, document.file, item);
    const [from] = own;
    // An item that this load lacks, as in a branch not taken, still has its text.
    if (!from) return writtenNeeds(document, item);
    const needed = new Set(
      from.needs
        .filter(({ written }) => listed.has(written.value))
        .flatMap(({ targets }) => targets),
    );
    return state.releases.flatMap((to) => {
      if (own.includes(to) || needed.has(to) || !to.name.value || to.name.unknown) return [];
      const found = spelling(document, identityOf(state, from), identityOf(state, to), rendered);
      return found ? { ...found, detail: shownField(to.chart) } : [];
    });
  });
  return suggestions
    .filter(({ label, text = label }) => !listed.has(text))
    .map((suggestion) => ({ ...suggestion, kind: 'release', range: word }));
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

/**
 * How to write a need of `to` in `from`. A namespace that a template computes is copied as written,
 * so that the need holds in every environment.
 */
function spelling(document: Document, from: Identity, to: Identity, rendered: boolean) {
  const label = shortestNeed(from, to);
  const pieces = label.split('/');
  if (isSecretField(to.name) || (pieces.length > 2 && isSecretField(to.idContext)))
    return undefined;
  if (pieces.length === 1) return { label };
  const { origin, unknown } = to.namespace;
  const canShow = !unknown && !isSecretField(to.namespace);
  const span = origin && unquoted(document.snapshot, origin);
  const source = span ? textAt(document.snapshot, span) : '';
  const dependsOnPlace = /\.Release|\$\w|(?:^|[\s({])\.(?!(?:Environment|Values|StateValues)\b)/;
  if (rendered && hasAction(source) && !dependsOnPlace.test(source) && !source.includes('\n')) {
    const text = pieces.with(-2, source).join('/');
    return { label: canShow ? label : text, text };
  }
  return canShow ? { label } : undefined;
}

function writtenNeeds({ syntax }: Document, item: SyntaxNode): Need[] {
  const field = (node: SyntaxNode, key: string) => childOf(node, key)?.value?.text;
  return nodesAt(syntax.parts, 'releases.*').flatMap((other) => {
    const [name, namespace] = [field(other, 'name'), field(other, 'namespace')];
    if (other === item || !name || hasAction(name)) return [];
    const isNear = !namespace || namespace === field(item, 'namespace');
    return { label: isNear ? name : `${namespace}/${name}`, detail: field(other, 'chart') };
  });
}
