// Ranges of text, and the origins that say where a value was written.

/** A stretch of a text, in UTF-16 offsets. `end` is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A stretch of a file's text as the editor has it. */
export interface Span extends Range {
  /** The path is absolute, with forward slashes, and has a lower-case drive letter on Windows. */
  readonly file: string;
}

/** One step that a value took on its way from where it is written to where it is used. */
export interface Passage {
  readonly kind: 'base' | 'inherit' | 'alias' | 'include' | 'loop';
  readonly span: Span;
}

/** Where a value is written, and what it came through, innermost first. */
export interface Origin extends Span {
  readonly via?: readonly Passage[];
}

/** Copies only the span out of a node, so that keeping the span does not keep the node alive. */
export function spanOf({ file, start, end }: Span): Span {
  return { file, start, end };
}

export function spanIn({ file }: { readonly file: string }, { start, end }: Range): Span {
  return { file, start, end };
}

/** A key for maps and sets, which is equal for two spans that start at the same place. */
export function placeKey({ file, start }: Span): string {
  return `${start}:${file}`;
}
