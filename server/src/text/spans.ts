/** A stretch of a text, in UTF-16 offsets. `end` is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A stretch of a file's text as the editor has it. */
export interface Span extends Range {
  /** Absolute, with forward slashes, and a lower-case drive letter on Windows. */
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

/** A span alone, without the node that carries it. */
export function spanOf({ file, start, end }: Span): Span {
  return { file, start, end };
}
