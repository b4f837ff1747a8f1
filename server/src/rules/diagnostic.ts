import type { Span } from '../text/spans';

export type Severity = 'error' | 'warning' | 'information' | 'hint';

export interface Diagnostic {
  readonly span: Span;
  readonly code: string;
  readonly severity: Severity;
  /** Plain text, with what the user wrote in backticks. It holds no secret. */
  readonly message: string;
  readonly related: readonly Related[];
  /** What sets it apart from others of its code at the same place, such as a file's name. */
  readonly subject?: string | undefined;
  /** Computed when asked for, the best first. */
  readonly fixes: () => readonly Fix[];
}

export interface Related {
  readonly span: Span;
  readonly message: string;
}

/** Applied in the order of its fields. Edits name files as they are called before the rename. */
export interface Fix {
  readonly title: string;
  readonly edits: readonly TextEdit[];
  /** Missing folders are made as well. */
  readonly create?: { readonly file: string; readonly text: string };
  readonly rename?: { readonly from: string; readonly to: string };
}

export interface TextEdit {
  readonly span: Span;
  readonly text: string;
}

/**
 * The address of a rule's explanation, given the URL and the text of the shipped `docs/rules.md`.
 * Editors open a file at the line that its fragment starts with, and know nothing of headings.
 */
export function explanationLink(code: string, manual: { url: string; text: string }): string {
  const line = manual.text.split(/\r?\n/).indexOf(`### ${code}`) + 1;
  return `${manual.url}#L${Math.max(line, 1)}-${code}`;
}
