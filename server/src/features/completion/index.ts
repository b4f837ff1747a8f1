// Completion: picks the source of suggestions that fits the place of the cursor.
import { distinctBy } from '../../../../common/src/collections';
import { actionAt, cursorAt, actionPrefixAt } from '../../syntax';
import type { Document } from '../documents/document';
import { chartSuggestions } from '../versions/suggestions';
import { actionSuggestions } from './actions';
import { keySuggestions } from './keys';
import type { Suggestion } from './suggestion';
import { valueSuggestions } from './values';

/** The suggestions at an offset, with the most likely first. */
export function suggestionsAt(document: Document, offset: number): Suggestion[] {
  return distinctBy(find(document, offset), ({ label, kind }) => `${kind} ${label}`);
}

function find(document: Document, offset: number): Suggestion[] {
  const { actions, parts, masked } = document.syntax;
  if (actionAt(actions, offset)) {
    const prefix = actionPrefixAt(document.text, actions, offset);
    return prefix ? actionSuggestions(document, prefix, offset) : [];
  }
  const cursor = cursorAt(parts, masked, offset);
  if (!cursor || document.role === 'partial') return [];
  const { start, end } = cursor.word;
  if (/[\r\n]/.test(document.text.slice(start, end))) return [];
  return [
    ...chartSuggestions(document, cursor, offset),
    // A repository's charts are suggested next.
    ...valueSuggestions(document, cursor, offset).map((one) =>
      one.kind === 'repository' ? { ...one, continues: true } : one,
    ),
    ...keySuggestions(document, cursor),
  ];
}
