import type { Span } from '../text/spans';
import { distinct } from './distinct';
import type { Document } from './document';
import { pathReferences } from './navigation/paths';
import { placeKey } from './spans';
import { nearestStates } from './uses';

export interface Link {
  readonly span: Span;
  readonly file: string;
}

/** Paths that lead to one file. Go to Definition lists the files of any other. */
export function links(document: Document): Link[] {
  const found = nearestStates(document)
    .flatMap((loaded) => pathReferences(document.snapshot, loaded, document.file))
    .flatMap(({ span, targets: [target, another] }) =>
      target && !another ? { span, file: target.file } : [],
    );
  return distinct(found, ({ span }) => placeKey(span)).sort((a, b) => a.span.start - b.span.start);
}
