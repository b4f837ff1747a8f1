// Builds the small edits that fixes are made of. A value's origin may be an action that computed
// it, so these helpers act only on text that stands in the file just as it reads.
import type { Span } from '../../text/spans';
import { sourceOf, type RuleContext } from '../core/context';
import type { Fix, TextEdit } from '../core/diagnostic';
import { quote } from '../core/wording';

/** Where `text` stands at `origin`, without its quotes. */
export function literalSpan(context: RuleContext, origin: Span, text: string): Span | undefined {
  const source = sourceOf(context, origin);
  const margin = source === text ? 0 : 1;
  if (margin && !(/^["'`]/.test(source) && source.slice(1, -1) === text)) return undefined;
  return { file: origin.file, start: origin.start + margin, end: origin.end - margin };
}

/** The place of a slice of `text`, else all of `origin`. */
export function sliceSpan(
  context: RuleContext,
  { origin, value }: { origin: Span; value: string },
  start: number,
  end: number,
): Span {
  const whole = literalSpan(context, origin, value);
  if (!whole || start === end) return origin;
  return { file: whole.file, start: whole.start + start, end: whole.start + end };
}

/** Changes one word into another, unless the new one could not stand there as it is. */
export function correction(
  context: RuleContext,
  origin: Span,
  from: string,
  to: string | undefined,
): Fix | undefined {
  const span = literalSpan(context, origin, from);
  if (!span || to === undefined || /^\s|[\n"'#]|: | - /.test(to)) return undefined;
  const isField = context.textOf(span.file)[span.start - 1] === '.';
  if (isField && !/^\w+$/.test(to)) return undefined;
  return { title: `Change to ${quote(to)}`, edits: [{ span, text: to }] };
}

export function edit(file: string, start: number, end: number, text: string): TextEdit {
  return { span: { file, start, end }, text };
}

/** A text after some edits of it, which do not overlap. */
export function applied(text: string, edits: readonly TextEdit[]): string {
  const pieces: string[] = [];
  let copied = 0;
  for (const { span, text: added } of inOrder(edits)) {
    pieces.push(text.slice(copied, span.start), added);
    copied = span.end;
  }
  return pieces.join('') + text.slice(copied);
}

export function inOrder(edits: readonly TextEdit[]): TextEdit[] {
  return edits.toSorted((a, b) => a.span.start - b.span.start || a.span.end - b.span.end);
}

/** Whether helmfile runs a state file or a base as a template before it reads the YAML. */
export function isRenderedState({ load }: RuleContext, file: string): boolean {
  return load.visits.some(({ state }) =>
    state.parts.some(({ span, rendered }) => span.file === file && rendered),
  );
}
