import type { Span } from '../text/spans';
import { distinct } from './distinct';
import type { Document } from './document';
import { mentionAt, occurrencesOf } from './navigation/symbols';
import { placeKey } from './spans';

export interface References {
  readonly declarations: readonly Span[];
  readonly uses: readonly Span[];
}

export function referencesAt(document: Document, offset: number): References | undefined {
  const mention = mentionAt(document, offset);
  if (!mention) return undefined;
  const { declarations, references } = occurrencesOf(document, mention);
  return {
    declarations,
    uses: distinct(
      references.map(({ span }) => span),
      placeKey,
    ),
  };
}
