// Reads the `helmfiles` entries of a state: their paths, selectors and values.
import { isNewerThanKnown } from '../../../../common/src/capabilities';
import { parseSelector } from '../../../../common/src/selectors';
import { entryOf, type YamlNode } from '../../yaml';
import {
  fieldOf,
  itemsOf,
  writtenItems,
  WrittenText,
  writtenValue,
  type Include,
  type PathReference,
  type Written,
} from '../model';
import { unknownContentOf, unknownConditionOnItem } from '../model/marks';
import { listIn, valuesEntry, type Spec } from '../model/spec';
import { inheritableSections, readBool } from '../schema';
import type { LoadNotes } from '../sources/load-notes';
import { unknownContentOfPath, resolveReference } from '../sources/references';
import { emptyScope } from '../values/scope';
import { loadValuesList, overUnknownLayer } from './state-values';

/** What each entry's path matched, when the part or base that holds it was loaded. */
export type Expansions = Map<YamlNode, PathReference>;

/** Resolves a part's paths under that part's own `missingFileHandler`. */
export function expandIncludes(notes: LoadNotes, spec: Spec, expansions: Expansions): void {
  const handler = writtenValue(spec.fields.get('missingFileHandler'));
  const items = listIn(spec, 'helmfiles');
  let isEmpty = true;
  for (const node of items) {
    const reference =
      expansions.get(node) ??
      notes.under(unknownConditionOnItem(node), () => expand(notes, node, handler));
    if (!reference) continue;
    expansions.set(node, reference);
    const unknownContent = unknownContentOfPath(reference);
    if (unknownContent) notes.noteUnknownContent(unknownContent);
    isEmpty &&= reference.files.length === 0 && !reference.unknown;
  }
  // Entries that match nothing are dropped first, and an empty list replaces no earlier one.
  if (isEmpty) spec.lists.delete('helmfiles');
}

export function readIncludes(notes: LoadNotes, spec: Spec, expansions: Expansions): Include[] {
  return listIn(spec, 'helmfiles').flatMap((node) => {
    const reference = expansions.get(node);
    if (!reference) return [];
    return [notes.under(unknownConditionOnItem(node), () => readInclude(notes, node, reference))];
  });
}

function expand(notes: LoadNotes, node: YamlNode, handler: Written<string> | undefined) {
  const unknownContent = unknownContentOf(node, 'path');
  // helmfile takes a number or a boolean for an empty path.
  const written =
    node.kind === 'scalar'
      ? new WrittenText(node.type === 'str' ? node.text : '', node)
      : fieldOf(node, 'path');
  const path = written ?? new WrittenText(unknownContent?.placeholder() ?? '', node);
  const selectors = entryOf(node, 'selectors');
  if (node.kind === 'list') return undefined;
  if (path.value === '' && selectors?.value.kind === 'list') {
    notes.report(selectors.key.origin, { kind: 'selectors-without-path' });
    return undefined;
  }
  const inherits = entryOf(node, 'inherits');
  if (path.value === '' && inherits && itemsOf(node, 'inherits').length > 0) {
    notes.report(inherits.key.origin, { kind: 'inherits-without-path' });
    return undefined;
  }
  // helmfile checks these as it parses, so even an entry that matches no file fails on them.
  // One that is newer than we know may have more sections.
  const isJudged = !isNewerThanKnown(notes.reader.settings.version);
  for (const section of isJudged ? writtenItems(itemsOf(node, 'inherits')) : []) {
    notes.under(unknownConditionOnItem(section.node), () =>
      notes.checkChoice('inherits', section, inheritableSections),
    );
  }
  return resolveReference(notes, 'helmfile', path, handler);
}

function readInclude(notes: LoadNotes, node: YamlNode, reference: PathReference): Include {
  const selectors = readSelectors(node);
  const inherited = entryOf(node, 'selectorsInherited');
  const selectorsInherited = readBool(inherited?.value) ?? false;
  if (inherited && selectorsInherited && selectors?.some(({ unknown }) => !unknown)) {
    notes.report(inherited.key.origin, { kind: 'selectors-with-inherited' });
  }
  for (const selector of selectors ?? []) checkSelector(notes, selector);

  const [givenValues, faults] = notes.watch(() =>
    reference.files.length > 0 ? loadGivenValues(notes, node) : undefined,
  );
  return {
    node,
    reference,
    selectors,
    selectorsInherited,
    inherits: writtenItems(itemsOf(node, 'inherits')).map(({ value }) => value),
    givenValues,
    faults,
    unknownCondition: unknownConditionOnItem(node),
  };
}

function readSelectors(node: YamlNode): Written<string>[] | undefined {
  if (node.kind !== 'map') return undefined;
  const list = entryOf(node, 'selectors')?.value;
  const unknownContent = unknownContentOf(node, 'selectors');
  if (unknownContent) return [new WrittenText(unknownContent.placeholder(), list ?? node)];
  if (list?.kind !== 'list') return undefined;
  return writtenItems(list.items).map((selector) => {
    const unknownCondition = unknownConditionOnItem(selector.node);
    return unknownCondition
      ? new WrittenText(unknownCondition.placeholder(), selector.node)
      : selector;
  });
}

function checkSelector(notes: LoadNotes, selector: Written<string>): void {
  if (selector.unknown) return;
  const { origin, value } = selector;
  const quotes = selector.node.kind === 'scalar' && selector.node.style !== 'plain' ? 1 : 0;
  const isVerbatim = origin.end - origin.start === value.length + 2 * quotes;
  for (const error of parseSelector(value).errors) {
    const start = origin.start + quotes;
    const term = { ...origin, start: start + error.start, end: start + error.end };
    const place = isVerbatim && error.end > error.start ? term : origin;
    notes.report(place, { kind: 'selector-syntax', selector: value, error });
  }
}

function loadGivenValues(notes: LoadNotes, node: YamlNode) {
  const entries = itemsOf(node, 'values').map(valuesEntry);
  const unknownContent = node.kind === 'map' ? unknownContentOf(node, 'values') : undefined;
  if (entries.length === 0 && !unknownContent) return undefined;
  const scope = emptyScope(notes.reader.settings);
  const values = loadValuesList(notes, entries, { role: 'helmfile-values', scope });
  return overUnknownLayer(notes, values, unknownContent);
}
