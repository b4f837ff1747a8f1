import type { Span } from '../../text/spans';
import type { Fix } from '../diagnostic';
import { lineAt, lineEnd, lineStart, nextLineStart } from '../lines';
import { edit } from './tokens';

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

/** Deletes a scalar item of a list, be it a block or in brackets. */
export function removeItem(text: string, { file, start, end }: Span): Fix | undefined {
  const title = 'Remove this item';
  const before = text.slice(lineStart(text, start), start);
  const after = text.slice(end, lineEnd(text, end));
  if (/^\s*- +$/.test(before) && /^\s*(#.*)?$/.test(after)) {
    return { title, edits: [edit(file, start - before.length, nextLineStart(text, end), '')] };
  }
  const comma = /,\s*$/.exec(before)?.[0];
  if (!comma || !/^\s*[,\]]/.test(after)) return undefined;
  return { title, edits: [edit(file, start - comma.length, end, '')] };
}

/** Moves up from a line's start over the comments that introduce it. */
export function withLeadingComments(text: string, start: number): number {
  let at = start;
  while (at > 0 && lineAt(text, at - 1).startsWith('#')) at = lineStart(text, at - 1);
  return at;
}
