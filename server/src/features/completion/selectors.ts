// Suggests label keys and values inside the `selectors` of a `helmfiles` item.
import { counted } from '../../../../common/src/wording';
import { enclosing, pathOf, type Cursor } from '../../syntax';
import type { Document } from '../documents/document';
import { isSecretField } from '../documents/secrets';
import { includedBy, isRendered, releasesBelow, nearestStates } from '../documents/usages';
import type { Suggestion } from './suggestion';
import { spellerAt } from './written';

/** The label keys of the included releases or, after `=`, the values of one key. */
export function selectorSuggestions(
  document: Document,
  cursor: Cursor,
  offset: number,
): Suggestion[] {
  const { text, file } = document;
  const item = enclosing(cursor.owner, (node) => pathOf(node).length === 2);
  const releases = nearestStates(document).flatMap((loaded) =>
    item ? releasesBelow(includedBy(loaded, file, item)) : [],
  );
  const term = text.slice(cursor.word.start, offset).split(',').at(-1) ?? '';
  const [key = '', value] = term.split(/!?=/);
  const rest = text.slice(offset, cursor.word.end);
  const range = { start: offset - (value ?? key).length, end: offset + rest.search(/[,!=]|$/) };

  const counts = new Map<string, number>();
  const spell = spellerAt(document, range);
  const rendered = isRendered(document);
  const texts = new Map<string, string>();
  for (const [name, label] of releases.flatMap(({ labels }) => [...labels])) {
    const isOffered =
      value === undefined || (name === key && !label.unknown && !isSecretField(label, key));
    const word = value === undefined ? name : label.value;
    if (!isOffered || !/^[\w./+-]+$/.test(word)) continue;
    counts.set(word, (counts.get(word) ?? 0) + 1);
    // A sub-helmfile has values and variables of its own, but shares the environment's name.
    const written = value === undefined || !rendered ? undefined : spell(label, key);
    if (written && /^([^{]|\{\{\s*\$?\.Environment\.Name\s*\}\})*$/.test(written))
      texts.set(word, written);
  }
  const continues = value === undefined && !/^[^,]*=/.test(rest);
  return [...counts].map(([label, count]) => ({
    label,
    kind: value === undefined ? 'key' : 'value',
    range,
    text: continues ? `${label}=` : (texts.get(label) ?? label),
    continues,
    detail: counted(count, 'release'),
  }));
}
