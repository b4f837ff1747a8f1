import { TextDocument } from 'vscode-languageserver-textdocument';

/** Converts between offsets and 0-based positions in one text. */
export type Lines = Pick<TextDocument, 'positionAt' | 'offsetAt' | 'lineCount' | 'getText'>;

export function linesOf(text: string): Lines {
  return TextDocument.create('', '', 0, text);
}
