import type { Span } from '../../text/spans';

/** Markdown, and the stretch of the file that it is about. */
export interface Hover {
  readonly span: Span;
  readonly markdown: string;
}
