// The shapes of a diagnostic and of a quick fix, as they leave the rules.
import type { Span } from '../../text/spans';

export type Severity = 'error' | 'warning' | 'information' | 'hint';

export interface Diagnostic {
  readonly span: Span;
  readonly code: string;
  readonly severity: Severity;
  /** The message is plain text, with what the user wrote in backticks. It holds no secret. */
  readonly message: string;
  readonly related: readonly RelatedLocation[];
  /**
   * What sets the diagnostic apart from others with its code at the same place, such as a file's
   * name.
   */
  readonly subject?: string | undefined;
  /**
   * Computes the quick fixes when they are asked for. The best comes first. They are proposals, of
   * which `features/fixes/` offers those that prove right in every environment.
   */
  readonly fixes: () => readonly Fix[];
}

export interface RelatedLocation {
  readonly span: Span;
  readonly message: string;
}

/**
 * A quick fix. Its edits are applied first, then `create`, then `rename`, so edits name files as
 * they are called before the rename.
 */
export interface Fix {
  readonly title: string;
  readonly edits: readonly TextEdit[];
  /** A file to create, along with any missing folders. */
  readonly create?: { readonly file: string; readonly text: string };
  readonly rename?: { readonly from: string; readonly to: string };
  /** Set where no value of a release may change, apart from those that the diagnostic is about. */
  readonly keepsValues?: true;
  /** One of our extension's commands, which runs in place of any edit. Other editors get no such fix. */
  readonly command?: { readonly name: string; readonly argument?: object };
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
