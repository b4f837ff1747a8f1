// Finds references to releases, in `needs` and in selectors.
import { cached } from '../../../../common/src/collections';
import { parseSelector } from '../../../../common/src/selectors';
import type { LoadedRelease, State } from '../../state';
import { childOf, type SyntaxNode } from '../../syntax';
import { placeKey, type Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { syntaxIn } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';
import { textAt, unquoted } from '../documents/places';
import { includedBy, releasesBelow, type LoadedState } from '../documents/usages';
import { namesAt, type Reference, type ReferenceFinder } from './names';

export const releaseNames = [...keyPatterns.releaseName, 'templates.*.name'];

/** Finds the items of `needs`, and the `name` terms of selectors. */
export const releaseReferences: ReferenceFinder = (snapshot, loaded) => {
  const evaluated = evaluatedNeeds(snapshot, loaded.state);
  const seen = new Set(evaluated.map(({ whole }) => placeKey(whole)));
  return [
    ...evaluated,
    ...writtenNeeds(snapshot, loaded.state, seen),
    ...selectorTerms(snapshot, loaded),
  ];
};

/**
 * The needs as the load has them. One in a template or a loop is read once for each release, and
 * may find another target each time.
 */
function evaluatedNeeds(snapshot: Snapshot, state: State) {
  const byPlace = new Map<string, { whole: Span; releases: LoadedRelease[] }>();
  for (const { written, targets } of state.releases.flatMap((release) => release.needs)) {
    const whole = unquoted(snapshot, written.origin);
    cached(byPlace, placeKey(whole), () => ({ whole, releases: [] })).releases.push(...targets);
  }
  return [...byPlace.values()].map(({ whole, releases }) => ({
    span: lastSegment(snapshot, whole),
    whole,
    ...targetsOf(snapshot, releases),
  }));
}

/**
 * The needs that no release of this load has, as in a branch not taken. They are matched by their
 * text.
 */
function writtenNeeds(snapshot: Snapshot, state: State, seen: ReadonlySet<string>): Reference[] {
  const namespaceOf = (release?: SyntaxNode) => childOf(release, 'namespace')?.value?.text;
  const names = namesAt(snapshot, state, releaseNames);
  return namesAt(snapshot, state, keyPatterns.need)
    .filter(({ span }) => !seen.has(placeKey(span)))
    .map(({ node, text, span: whole }) => {
      const [name, namespace = namespaceOf(node.parent?.parent)] = text.split('/').reverse();
      const named = names.filter((candidate) => candidate.text === name);
      const near = named.filter((candidate) => namespaceOf(candidate.node.parent) === namespace);
      const found = near.length > 0 ? near : named;
      const ambiguous = new Set(found.map((one) => namespaceOf(one.node.parent))).size > 1;
      const targets = found.map(({ span }) => span);
      return { span: lastSegment(snapshot, whole), whole, targets, ambiguous };
    });
}

function selectorTerms(snapshot: Snapshot, loaded: LoadedState): Reference[] {
  return namesAt(snapshot, loaded.state, keyPatterns.selector).flatMap(({ node, text, span }) => {
    const item = node.parent?.parent;
    if (!item) return [];
    const candidates = releasesBelow(includedBy(loaded, span.file, item));
    const { terms } = parseSelector(text);
    const namespace = terms.find(({ key, negated }) => key === 'namespace' && !negated)?.value;
    return terms
      .filter(({ key }) => key === 'name')
      .map((term) => {
        const end = span.start + term.end;
        const releases = candidates.filter(
          (release) =>
            release.name.value === term.value &&
            (namespace ?? release.namespace.value) === release.namespace.value,
        );
        return {
          span: { ...span, start: end - term.value.length, end },
          whole: { ...span, start: span.start + term.start, end },
          ...targetsOf(snapshot, releases),
        };
      });
  });
}

function targetsOf(snapshot: Snapshot, releases: readonly LoadedRelease[]) {
  return {
    targets: [...new Set(releases)].map((release) => placeOfName(snapshot, release)),
    ambiguous: new Set(releases.map(({ id }) => id)).size > 1,
  };
}

/** Where a release is named, which may be in a template that it inherits. */
export function placeOfName(snapshot: Snapshot, { name, declaration }: LoadedRelease): Span {
  const written = name.origin && unquoted(snapshot, name.origin);
  const isFixed = written && textAt(snapshot, written) === name.value;
  return isFixed ? written : unquoted(snapshot, declaration);
}

function lastSegment(snapshot: Snapshot, whole: Span): Span {
  const masked = syntaxIn(snapshot, whole.file).masked.slice(whole.start, whole.end);
  return { ...whole, start: whole.start + masked.lastIndexOf('/') + 1 };
}
