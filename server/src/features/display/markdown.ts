// Builds the Markdown of hovers and suggestions. Text from the user's files must go through these
// functions, so that it is never read as markup.
import { pathToFileURL } from 'node:url';
import { nativePath } from '../../text/paths';
import type { Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import { fileName, lineOf } from '../documents/places';
import { shorten } from './values';

export function escape(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_{}[\]()<>#|~&$!:@]/g, '\\$&');
}

/** Escapes plain text in which backticks mark code, as they do in the reasons for unknowns. */
export function prose(text: string): string {
  return text
    .split('`')
    .map((piece, index) => (index % 2 === 1 ? code(piece) : escape(piece)))
    .join('');
}

export function code(text: string): string {
  const line = shorten(text.replace(/\s+/g, ' '), 120) || '""';
  const fence = '`'.repeat(longestBackticks(line) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

export function codeBlock(language: string, lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Builds a table. Bars are escaped, because one would end its cell even inside a code span. */
export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell) => cell.replace(/\\*\|/g, '\\|')).join(' | ')} |`;
  return [head, head.map(() => ':--'), ...rows].map(line).join('\n');
}

export function paragraphs(...texts: (string | false | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

/** A bulleted list of the first few items, with a count of the rest. */
export function bullets(items: readonly string[], most = 15): string {
  const rest = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...rest].map((item) => `- ${item}`).join('\n');
}

export function linkTo(snapshot: Snapshot, span: Span): string {
  const url = pathToFileURL(nativePath(span.file)).href.replace(/[()|]/g, (sign) => {
    return `%${sign.charCodeAt(0).toString(16)}`;
  });
  const line = lineOf(snapshot, span);
  return `[${escape(fileName(snapshot, span.file))}:${line}](${url}#L${line})`;
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
}

/** Markdown, and the stretch of the file that it is about. */
export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}
