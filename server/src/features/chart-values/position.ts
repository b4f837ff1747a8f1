// Says which of a release's values a place in a file is about.
import type { KeyPath } from '../../state/schema';
import { actionAt, cursorAt, isAt, type Cursor, type SyntaxNode } from '../../syntax';
import type { Range } from '../../text/spans';
import type { Document } from '../documents/document';
import { keyPatterns } from '../documents/key-patterns';

/** A key of a release's values, as a file names it. */
export interface NamedKey {
  readonly node: SyntaxNode;
  /** The path of the map that holds it, from the top of the values. */
  readonly parent: KeyPath;
  readonly name: string;
  readonly range: Range;
}

/** Turns a path within the file into one within a release's values, if it leads into those. */
export function pathInValues({ role }: Document, path: KeyPath): KeyPath | undefined {
  if (role !== 'state') return role === 'values' ? path : undefined;
  const isInline = isAt(path.slice(0, 4), 'releases|templates.*.values|valuesTemplate.*');
  return isInline ? path.slice(4) : undefined;
}

/** The key at an offset: a key of YAML, or one step of the name of a `set` entry. */
export function namedKeyAt(document: Document, offset: number): NamedKey | undefined {
  const { parts, masked, actions } = document.syntax;
  const cursor = actionAt(actions, offset) ? undefined : cursorAt(parts, masked, offset);
  if (!cursor) return undefined;
  const { owner: node, path, word, entry } = cursor;
  if (cursor.in === 'key') {
    const parent = pathInValues(document, path);
    return parent && entry?.key && { node, parent, name: entry.key.text, range: word };
  }
  const isSetName = document.role === 'state' && isAt(path, ...keyPatterns.setName);
  return isSetName ? stepOfSetName(document, cursor, offset) : undefined;
}

/** The step at an offset of a name such as `a\.b.c[0].d`. It is empty where it is yet to be typed. */
export function stepOfSetName(
  { text }: Document,
  { owner: node, word }: Cursor,
  offset: number,
): NamedKey {
  const parent: (string | number)[] = [];
  for (const { step, ...range } of stepsOfSetName(text, word)) {
    if (typeof step === 'string' && range.start <= offset && offset <= range.end)
      return { node, parent, name: step, range };
    if (range.start < offset) parent.push(step);
  }
  return { node, parent, name: '', range: { start: offset, end: offset } };
}

/** In double quotes the backslash before a dot is doubled, so any number of them escapes it. */
export function stepsOfSetName(text: string, word: Range) {
  const pieces = text.slice(word.start, word.end).matchAll(/\[(\d+)\]|(?:\\+[^\\]|[^.[\\])+/g);
  return [...pieces].map(({ 0: written, 1: item, index }) => ({
    step: item === undefined ? written.replaceAll('\\', '') : Number(item),
    start: word.start + index,
    end: word.start + index + written.length,
  }));
}
