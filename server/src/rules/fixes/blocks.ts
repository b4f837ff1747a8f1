import type { Span } from '../../source';
import { lineAt, lineStart, nextLineStart } from '../lines';

/**
 * The whole lines of the entry whose key is at `key`: its own, and those of its value. Comments,
 * blank lines and actions count only where more of the value follows them.
 */
export function entryLines(text: string, key: Span): Span {
  const start = lineStart(text, key.start);
  const column = key.start - start;
  let end = nextLineStart(text, start);
  for (let at = end; at < text.length; at = nextLineStart(text, at)) {
    const line = lineAt(text, at);
    const content = line.trimStart();
    const indent = line.length - content.length;
    const isItem = indent === column && /^-(\s|$)/.test(content);
    if (content !== '' && (indent > column || isItem)) end = nextLineStart(text, at);
    else if (!/^($|#|\{\{)/.test(content)) break;
  }
  return { file: key.file, start, end };
}

/** Whether nothing but indentation stands before the key, as it does not in `- key` or `{key`. */
export function startsLine(text: string, key: Span): boolean {
  return text.slice(lineStart(text, key.start), key.start).trim() === '';
}

/** Moves up from a line's start over the comments that introduce it. */
export function withLeadingComments(text: string, start: number): number {
  let at = start;
  while (at > 0 && lineAt(text, at - 1).startsWith('#')) at = lineStart(text, at - 1);
  return at;
}
