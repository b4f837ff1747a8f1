import type { Span } from '../../text/spans';
import type { Snapshot } from '../../workspace';
import type { LoadedState } from '../uses';

/** A place that names something which is declared elsewhere. */
export interface Reference {
  /** The name alone, without quotes or what qualifies it. */
  readonly span: Span;
  /** All that is written for it, where that is more than the name. */
  readonly whole?: Span;
  /** The names in the declarations that it means. */
  readonly targets: readonly Span[];
  /** It means several different things at once, as a selector can. */
  readonly ambiguous?: boolean;
}

/** Finds the references of one kind in a state. With `file`, those in other files may be left out. */
export type Finder = (snapshot: Snapshot, loaded: LoadedState, file?: string) => Reference[];
