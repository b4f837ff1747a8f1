// The shape of one completion suggestion.
import type { Range } from '../../text/spans';

export type SuggestionKind =
  | 'key'
  | 'value'
  | 'release'
  | 'template'
  | 'repository'
  | 'file'
  | 'folder'
  | 'field'
  | 'variable'
  | 'function'
  | 'keyword'
  | 'snippet';

export interface Suggestion {
  readonly label: string;
  readonly kind: SuggestionKind;
  /** The text that the suggestion replaces. It holds the cursor, and lies on one line. */
  readonly range: Range;
  /** The text to insert, which by default is the label. */
  readonly text?: string | undefined;
  /** Used in place of `text` by an editor that knows snippets. */
  readonly snippet?: string | undefined;
  readonly detail?: string | undefined;
  /** The documentation is Markdown. */
  readonly documentation?: string | undefined;
  /** Set where the suggestion is only the start of something, so that the editor suggests again. */
  readonly continues?: boolean | undefined;
}

/** Makes text stand for itself in a snippet. */
export function escapeSnippet(text: string): string {
  return text.replace(/[\\$}]/g, '\\$&');
}
