// Reads the text at a span, and names the span for people as `path:line`.
import { isInside, relativePath } from '../../text/paths';
import type { Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';

/**
 * A span without its quotes. The loader's spans take in a scalar's quotes, and those of `syntax/`
 * do not.
 */
export function unquoted(snapshot: Snapshot, { file, start, end }: Span): Span {
  const text = snapshot.text(file) ?? '';
  const quote = text.charAt(start);
  const isQuoted = end - start >= 2 && '"\'`'.includes(quote) && text[end - 1] === quote;
  return isQuoted ? { file, start: start + 1, end: end - 1 } : { file, start, end };
}

export function textAt(snapshot: Snapshot, { file, start, end }: Span): string {
  return snapshot.text(file)?.slice(start, end) ?? '';
}

/** Names a span as `path:line`, with the path relative to its workspace folder. */
export function placeName(snapshot: Snapshot, span: Span): string {
  return `${fileName(snapshot, span.file)}:${lineOf(snapshot, span)}`;
}

export function fileName({ folders }: Snapshot, file: string): string {
  const folder = folders.find((candidate) => isInside(file, candidate));
  return (folder && relativePath(folder, file)) || file;
}

/** The line that a span starts on, counted from 1. */
export function lineOf(snapshot: Snapshot, { file, start }: Span): number {
  return snapshot.lines(file).positionAt(start).line + 1;
}
