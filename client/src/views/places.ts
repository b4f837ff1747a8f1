import { Range, Uri, window, type TextDocumentShowOptions } from 'vscode';
import type { Place } from '../../../common/src/protocol';

export function rangeOf({ start, end }: Place['range']): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

/** Puts the cursor at the start of the place. Selecting it would let a stray key replace it. */
export async function showPlace(place: Place, options?: TextDocumentShowOptions): Promise<void> {
  const { start } = rangeOf(place.range);
  const selection = new Range(start, start);
  await window.showTextDocument(Uri.file(place.file), { selection, preview: true, ...options });
}
