import { actionAt, cursorAt, typingAt } from '../../syntax';
import { distinct } from '../distinct';
import type { Document } from '../document';
import { actionSuggestions } from './actions';
import { keySuggestions } from './keys';
import type { Suggestion } from './suggestion';
import { valueSuggestions } from './values';

export type { Suggestion, SuggestionKind } from './suggestion';

/** The most likely first. */
export function suggestionsAt(document: Document, offset: number): Suggestion[] {
  return distinct(find(document, offset), ({ label, kind }) => `${kind} ${label}`);
}

function find(document: Document, offset: number): Suggestion[] {
  const { actions, parts, masked } = document.syntax;
  if (actionAt(actions, offset)) {
    const typing = typingAt(document.text, actions, offset);
    return typing ? actionSuggestions(document, typing, offset) : [];
  }
  const cursor = cursorAt(parts, masked, offset);
  if (!cursor || document.role === 'partial') return [];
  const { start, end } = cursor.word;
  if (/[\r\n]/.test(document.text.slice(start, end))) return [];
  return [...valueSuggestions(document, cursor, offset), ...keySuggestions(document, cursor)];
}
