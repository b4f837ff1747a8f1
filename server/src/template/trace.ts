// What a render saw, for editor features. A place inside a loop keeps its first few turns only.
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
   * It derives from an OS variable, and must never be shown. A map is not sensitive merely for
   * entries that `TemplateHost.isSensitive` owns up to.
   */
  readonly sensitive: boolean;
}

export interface ExpressionTrace extends Traced {
  readonly span: Span;
}

export interface ActionTrace extends ExpressionTrace {
  /** It wrote its value to the output. */
  readonly prints: boolean;
  readonly dot: Traced;
  /** Those in scope before it, by name with the `$`. */
  readonly variables: ReadonlyMap<string, Traced>;
}

export interface KeyRead {
  readonly span: Span;
  readonly map: ValueMap;
  readonly key: string;
}
