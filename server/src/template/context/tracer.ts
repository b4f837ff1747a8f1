// Records the `Trace` of a render while it runs.
import { cached } from '../../../../common/src/collections';
import { spanOf, type Span } from '../../text/spans';
import { computedFile, type Body } from '../ast';
import type { ActionTrace, ExpressionTrace, KeyRead, Trace, Traced } from '../trace';
import type { Value, ValueMap } from '../values';
import type { Sensitivity } from './sensitivity';
import type { VariableScope } from './variable-scope';

/** How many iterations of a loop are kept for each place in it. */
const mostIterations = 12;

export class Tracer {
  private readonly actions: ActionTrace[] = [];
  private readonly expressions: ExpressionTrace[] = [];
  private readonly reads: KeyRead[] = [];
  private readonly entered = new Map<Body, boolean>();
  /** By where they start, the places so far, each with how often it was met. */
  private readonly places = new Map<number, (Span & { kind: string; count: number })[]>();

  constructor(private readonly sensitivity: Sensitivity) {}

  /** To be called before an action runs. The function that it gives records the action's value. */
  action(
    span: Span,
    dot: Value,
    scope: VariableScope,
    prints: boolean,
  ): ((value: Value) => void) | undefined {
    if (!this.admits('action', span)) return undefined;
    const variables = new Map(scope.visible().map(({ name, value }) => [name, this.traced(value)]));
    return (value) => {
      const { sensitive } = this.traced(value);
      this.actions.push({
        span: spanOf(span),
        prints,
        dot: this.traced(dot),
        variables,
        value,
        sensitive,
      });
    };
  }

  expression(span: Span, value: Value): void {
    const last = this.expressions.at(-1)?.span;
    const isRepeat = last?.start === span.start && last.end === span.end && last.file === span.file;
    if (isRepeat && this.expressions.at(-1)?.value === value) return;
    if (!this.admits('expression', span)) return;
    const { sensitive } = this.traced(value);
    this.expressions.push({ span: spanOf(span), value, sensitive });
  }

  read(span: Span, map: ValueMap, key: string): void {
    if (this.admits('read', span)) this.reads.push({ span: spanOf(span), map, key });
  }

  branch(body: Body | undefined, taken: boolean): void {
    if (body) this.entered.set(body, taken || (this.entered.get(body) ?? false));
  }

  finish(): Trace {
    const skipped = [...this.entered].flatMap(([body, taken]) =>
      taken || body.file === computedFile ? [] : [spanOf(body)],
    );
    return { actions: this.actions, expressions: this.expressions, reads: this.reads, skipped };
  }

  private traced(value: Value): Traced {
    return { value, sensitive: this.sensitivity.holdsBeyondHost(value) };
  }

  /**
   * Whether to record this place once more. Text that `tpl` got from a computation has no file, and
   * so no place to show anything.
   */
  private admits(kind: string, { file, start, end }: Span): boolean {
    if (file === computedFile) return false;
    const places = cached(this.places, start, () => []);
    let place = places.find((one) => one.end === end && one.kind === kind && one.file === file);
    if (!place) places.push((place = { file, start, end, kind, count: 0 }));
    return place.count++ < mostIterations;
  }
}
