// What the implementation of a template function gets besides its arguments.
import type { Span } from '../../text/spans';
import type { Operand } from '../ast';
import { spend } from '../budget';
import type { Fragment } from '../output';
import type { Unknown, UnknownKind } from '../unknown';
import type { Value, ValueMap } from '../values';
import type { RenderContext } from './render-context';

/** What `include` and `tpl` need from the interpreter that calls them. */
export interface TemplateRunner {
  /** Renders the definition with this name. */
  include(name: string, data: Value, nameSpan: Span, call: Span): Fragment | Unknown;
  /** Renders a text as a template. It sees the partials, but not the definitions of its caller. */
  expand(text: string, data: Value, call: Span): Fragment | Unknown;
}

/** One call of a function, and the function's way to the render around it. */
export class Call {
  constructor(
    readonly context: RenderContext,
    readonly runner: TemplateRunner,
    readonly name: string,
    readonly span: Span,
    readonly operands: readonly Operand[],
    /** The values of the operands, and then the piped one. */
    readonly values: readonly Value[],
  ) {}

  /** Where an argument is written. A piped one is blamed on the call. */
  argument(index: number): Span {
    return this.operands[index] ?? this.span;
  }

  /** Where a key is written, within an argument that is a plain string such as `"a.b"`. */
  keySpan(index: number, offset: number, key: string): Span {
    const operand = this.operands[index];
    const text = operand?.kind === 'literal' ? operand.value : undefined;
    if (typeof text !== 'string' || !operand || operand.end - operand.start !== text.length + 2) {
      return this.argument(index);
    }
    const start = operand.start + 1 + offset;
    return { file: operand.file, start, end: start + key.length };
  }

  /** The result of a function that only running it could tell. */
  unknown(reason: string, kind?: UnknownKind): Unknown {
    return this.context.unknown(
      this.context.sensitivity.mask(reason, this.values),
      this.span,
      kind,
    );
  }

  /** Notes a map as made by this call, so that changes to it need not be undone. */
  made<T extends ValueMap>(map: T): T {
    spend(map.size / 2);
    return this.context.mutations.adopt(map);
  }
}
