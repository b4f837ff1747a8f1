// Finds the scalar that is written at a place, with all its actions.
import { cached } from '../../../../common/src/collections';
import { actionsIn, lastNodeBefore, maskActions, Syntax, syntaxOf, touches } from '../../syntax';
import { lineAt, lineStart } from '../../text/lines';
import type { Range, Span } from '../../text/spans';

/** The range leaves out the quotes. */
export interface WrittenScalar extends Range {
  readonly quoted: boolean;
  readonly inFlow: boolean;
  /** Its key, unless it is an item of a list. */
  readonly key: string | undefined;
}

/**
 * Gives a function that finds the value at an offset, and the same object each time. Even an `if`
 * counts as a part of the value on whose line it stands. A block scalar gives none.
 */
export function scalarsOf(file: string, text: string) {
  const { parts } = syntaxOf(file, text);
  const found = new Map<number, WrittenScalar>();
  return (offset: number): WrittenScalar | undefined => {
    const owner = lastNodeBefore(parts, offset);
    if (owner?.style === '|') return undefined;
    const [start, line] = [lineStart(text, offset), lineAt(text, offset)];
    const alone = new Syntax('', maskActions(line, actionsIn(line), '_'));
    const node = lastNodeBefore(alone.parts, offset - start);
    const inFlow = (node?.parent?.style ?? owner?.parent?.style) !== undefined;
    const own = [node?.value, node?.parent?.style && node.key].find((token) =>
      touches(token, offset - start),
    );
    // A line inside brackets that open above it makes no sense alone.
    const token = own ?? (inFlow && touches(owner?.value, offset) ? owner?.value : undefined);
    if (!token) return undefined;
    const shift = own ? start : 0;
    return cached(found, shift + token.start, () => ({
      start: shift + token.start,
      end: shift + token.end,
      quoted: token.quoted,
      inFlow,
      key: (own ? node : owner)?.key?.text,
    }));
  };
}

/** The scalar that a loaded value was written as. The loader's spans take in the quotes. */
export function scalarAtOrigin({ file, start }: Span, text: string): WrittenScalar | undefined {
  return scalarsOf(file, text)(/["']/.test(text.charAt(start)) ? start + 1 : start);
}

/** An action without a last `| quote`, for a place where it no longer stands for a whole scalar. */
export function withoutQuoting(action: string): string {
  return action.replace(/\s*\|\s*(?:s?quote|toJson)(?=\s*-?\}\}$)/, '');
}
