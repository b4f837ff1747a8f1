// The fixes that make a list of a scalar, or several items of one.
import { actionsIn, maskActions } from '../../syntax';
import { lineBreakOf, lineStart } from '../../text/lines';
import type { Span } from '../../text/spans';
import type { YamlNode } from '../../yaml';
import type { RuleContext } from '../core/context';
import type { Fix, TextEdit } from '../core/diagnostic';
import { quote } from '../core/wording';
import { applied, edit, isRenderedState } from './edits';
import { scalarAtOrigin } from './scalars';

const betweenWords = /\s*,\s*|\s+/;

/**
 * What parts the items where someone wrote a list as one string. A comma in a selector means "and",
 * and one in a value is the value's own, so those have no separator.
 */
export function separatorUnder(key = ''): RegExp | undefined {
  if (/^(needs|events|except|inherits|apiVersions)$/.test(key)) return betweenWords;
  if (/^(values|valuesTemplate|secrets|bases|helmfiles|\w+Patches|transformers)$/.test(key))
    return /\s*,\s*|(?<=\.(?:ya?ml|gotmpl))\s+/;
  return /^(args|\w+Args)$/.test(key) ? /\s+/ : undefined;
}

/** Puts a scalar in brackets. The items themselves are left untouched wherever they can be. */
export function asList(context: RuleContext, node: YamlNode, key?: string): Fix | undefined {
  const item = itemsOf(context, node.origin, separatorUnder(key));
  // What one action prints may be anything, so only fixed text shows that it is an item.
  if (!item || /^_+$/.test(item.masked)) return undefined;
  const { file, start, end, quote: own, masked, source } = item;
  // Quotes inside a command line group its words, which a split would tear apart.
  if (item.gaps.length > 0 && /["'\\]/.test(masked)) return undefined;
  const seen = isRenderedState(context, file) ? masked : source;
  const rest = item.gaps.reduceRight(
    (text, gap) => text.slice(0, gap.start - start) + text.slice(gap.end - start),
    seen,
  );
  const needsQuotes =
    !own && (/[,[\]{}]/.test(rest) || (/args$/i.test(key ?? '') && /\s/.test(masked)));
  if (needsQuotes && source.includes("'")) return undefined;
  const added = needsQuotes ? "'" : '';
  const mark = own || added;
  const edits = [
    edit(file, start - own.length, start - own.length, `[${added}`),
    ...item.gaps.map((gap) => edit(file, gap.start, gap.end, `${mark}, ${mark}`)),
    edit(file, end + own.length, end + own.length, `${added}]`),
  ];
  const text = context.textOf(file);
  const edited = applied(text, edits);
  const list = edited.slice(start - own.length, end + own.length + edited.length - text.length);
  return { title: `Change to ${quote(list)}`, edits };
}

/** Makes an item of each word of one item. */
export function splitItem(context: RuleContext, origin: Span): Fix | undefined {
  const item = itemsOf(context, origin, betweenWords);
  if (!item || item.gaps.length === 0) return undefined;
  const text = context.textOf(item.file);
  const dash = text.slice(lineStart(text, item.start), item.start - item.quote.length);
  if (!item.inFlow && !/^ *- +$/.test(dash)) return undefined;
  const between = item.quote + (item.inFlow ? ', ' : lineBreakOf(text) + dash) + item.quote;
  const edits = item.gaps.map(({ start, end }): TextEdit => edit(item.file, start, end, between));
  return { title: 'Make an item of each', edits };
}

/** The scalar at an origin, with the gaps between its items. A separator in an action is none. */
function itemsOf(context: RuleContext, origin: Span, separator: RegExp | undefined) {
  const text = context.textOf(origin.file);
  const scalar = scalarAtOrigin(origin, text);
  if (!scalar || origin.end > scalar.end + 1) return undefined;
  const source = text.slice(scalar.start, scalar.end);
  const masked = maskActions(source, actionsIn(source), '_');
  const gaps = (separator ? [...masked.matchAll(new RegExp(separator, 'g'))] : []).map(
    ({ index, 0: gap }) => ({
      start: scalar.start + index,
      end: scalar.start + index + gap.length,
    }),
  );
  const quote = scalar.quoted ? text.charAt(scalar.start - 1) : '';
  return { ...scalar, file: origin.file, source, masked, gaps, quote };
}
