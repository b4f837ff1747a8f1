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
  /** What it replaces. It holds the cursor, and lies on one line. */
  readonly range: Range;
  /** By default the label. */
  readonly text?: string | undefined;
  /** Used in place of `text` by an editor that knows snippets. */
  readonly snippet?: string | undefined;
  readonly detail?: string | undefined;
  /** Markdown. */
  readonly documentation?: string | undefined;
  /** It is only the start of something, so the editor should suggest again. */
  readonly continues?: boolean | undefined;
}

/** Makes text stand for itself in a snippet. */
export function literally(text: string): string {
  return text.replace(/[\\$}]/g, '\\$&');
}
