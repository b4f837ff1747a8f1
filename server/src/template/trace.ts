// What a render saw, for editor features. A place inside a loop keeps only its first few
// iterations.
import type { Span } from '../text/spans';
import type { Value, ValueMap } from './values';

export interface Trace {
  /** Each action that ran, broken ones included. For a control node, its opening action. */
  readonly actions: readonly ActionTrace[];
  /** Each operand, command and pipeline; for `.a.b.c` also `.a` and `.a.b`. */
  readonly expressions: readonly ExpressionTrace[];
  /** Each key of a map that a field, `get`, `index` or `dig` found. The span is the key's. */
  readonly reads: readonly KeyRead[];
  /** The bodies of control nodes that were reached, but never entered. */
  readonly skipped: readonly Span[];
}

export interface Traced {
  readonly value: Value;
  /**
   * Set where the value derives from an OS variable or a secret, and must never be shown. A map is
   * not sensitive merely for entries that `TemplateHost.isSensitive` reports, since the host can
   * mask those one by one.
   */
  readonly sensitive: boolean;
}

export interface ExpressionTrace extends Traced {
  readonly span: Span;
}

export interface ActionTrace extends ExpressionTrace {
  /** Whether the action wrote its value to the output. */
  readonly prints: boolean;
  readonly dot: Traced;
  /** The variables in scope before the action, by name with the `$`. */
  readonly variables: ReadonlyMap<string, Traced>;
}

export interface KeyRead {
  readonly span: Span;
  readonly map: ValueMap;
  readonly key: string;
}
