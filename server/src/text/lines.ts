// Lines of a text: converting between offsets and positions, and finding where a line starts and
// ends.
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Range } from './spans';

/** Converts between offsets and 0-based positions in one text. */
export type Lines = Pick<TextDocument, 'positionAt' | 'offsetAt' | 'lineCount' | 'getText'>;

export function linesOf(text: string): Lines {
  return TextDocument.create('', '', 0, text);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The offset where a line ends, which is before its line break, be that LF or CRLF. */
export function lineEnd(text: string, offset: number): number {
  const feed = text.indexOf('\n', offset);
  if (feed < 0) return text.length;
  return text[feed - 1] === '\r' ? feed - 1 : feed;
}

export function nextLineStart(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function lineAt(text: string, offset: number): string {
  return text.slice(lineStart(text, offset), lineEnd(text, offset));
}

/** The line break that the file uses. */
export function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Whether nothing but indentation stands before the key, as it does not in `- key` or `{key`. */
export function startsLine(text: string, key: Range): boolean {
  return text.slice(lineStart(text, key.start), key.start).trim() === '';
}
