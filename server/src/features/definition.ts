import type { Span } from '../text/spans';
import type { Document } from './document';
import { mentionAt } from './navigation/symbols';

export interface Definition {
  /** What the editor underlines. */
  readonly from: Span;
  readonly targets: readonly Span[];
}

export function definitionAt(document: Document, offset: number): Definition | undefined {
  const reference = mentionAt(document, offset)?.reference;
  return reference && { from: reference.whole ?? reference.span, targets: reference.targets };
}
