import type { Range, Span } from '../text/spans';
import type { Snapshot } from '../workspace';

export function spanIn({ file }: { readonly file: string }, { start, end }: Range): Span {
  return { file, start, end };
}

/** The loader's spans take in a scalar's quotes, and those of the sketch do not. */
export function unquoted(snapshot: Snapshot, { file, start, end }: Span): Span {
  const text = snapshot.text(file) ?? '';
  const quote = text.charAt(start);
  const isQuoted = end - start >= 2 && '"\'`'.includes(quote) && text[end - 1] === quote;
  return isQuoted ? { file, start: start + 1, end: end - 1 } : { file, start, end };
}

/** The same for two spans that start at one place. */
export function placeKey({ file, start }: Span): string {
  return `${start}:${file}`;
}

export function textAt(snapshot: Snapshot, { file, start, end }: Span): string {
  return snapshot.text(file)?.slice(start, end) ?? '';
}
