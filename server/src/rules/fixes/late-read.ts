// The fixes for an action in a state file that only helmfile's second pass can render, such as
// `{{ .Release.Name }}`.
import {
  childOf,
  enclosing,
  isAt,
  lastNodeBefore,
  pathOf,
  syntaxOf,
  type SyntaxNode,
} from '../../syntax';
import { parse } from '../../template';
import { lineBreakOf, lineStart, nextLineStart, startsLine } from '../../text/lines';
import type { Range, Span } from '../../text/spans';
import type { RuleContext } from '../core/context';
import type { Fix, TextEdit } from '../core/diagnostic';
import { quote } from '../core/wording';
import { applied, edit, isRenderedState } from './edits';
import { escapeScalar, escaping, lateNodes } from './escape';
import { scalarsOf, withoutQuoting } from './scalars';

const release = 'releases|templates.*';

/** The keys at or under which helmfile renders a second time. */
export const renderedAgain = [
  `${release}.name|namespace|chart|version|labels|needs|secrets|postRendererArgs|hooks`,
  `${release}.valuesTemplate|setTemplate|installedTemplate|waitTemplate|verifyTemplate|conditionTemplate`,
  'hooks',
];

/**
 * Escapes the action at `span` where there is a second pass. Inline `values` and `set` have none,
 * so they become `valuesTemplate` and `setTemplate`. That also serves an action which is escaped
 * already, or stands in a plain file. Anywhere else there is no fix.
 */
export function lateReadFixes(context: RuleContext, span: Span): Fix[] {
  const { file } = span;
  const { text, parts } = syntaxOf(file, context.textOf(file));
  const node = lastNodeBefore(parts, span.start);
  const under = (...patterns: string[]) => enclosing(node, (n) => isAt(pathOf(n), ...patterns));
  const isRendered = isRenderedState(context, file);
  const item = under(`${release}.values|set.*`);
  const isPath = item?.parent?.step === 'values' && item.value !== undefined;
  if (isPath || under(...renderedAgain)) {
    const fix = isRendered ? escapeScalar(text, span) : undefined;
    return fix ? [fix] : [];
  }
  const list = item?.parent;
  if (!item || !list?.key) return [];

  const scalarAt = scalarsOf(file, text);
  const escapeIn = (range: Range) => {
    // Parsed alone, the list is the same inside a loop as outside of one.
    const own = parse(text.slice(range.start, range.end), file, range.start);
    const late = isRendered ? lateNodes(own) : [];
    // The second pass renders inside a string, where `quote` would add quotes to the value.
    const actions = late.map(({ start, end }) => {
      const scalar = scalarAt(start);
      const isWhole = scalar?.start === start && scalar.end === end && !scalar.quoted;
      return { start, end, text: isWhole ? withoutQuoting(text.slice(start, end)) : undefined };
    });
    return escaping(file, text, actions);
  };
  const name = `${list.key.text}Template`;
  const existing = childOf(list.parent, name);
  const renaming = edit(file, list.key.start, list.key.end, name);
  const edits = existing
    ? moveItem(file, text, item, existing, escapeIn(item))
    : [renaming, ...escapeIn(list)];
  const title = `Use ${quote(name)}, which helmfile renders for each release`;
  return edits ? [{ title, edits, keepsValues: true }] : [];
}

/** Moves an item of one block list to the end of another, with some edits made in it. */
function moveItem(
  file: string,
  text: string,
  item: SyntaxNode,
  target: SyntaxNode,
  inside: readonly TextEdit[],
): TextEdit[] | undefined {
  const [source, last] = [item.parent, target.children.at(-1)];
  if (!source || !last || source.style || target.style) return undefined;
  const removed = source.children.length === 1 ? source : item;
  if (!startsLine(text, removed) || !startsLine(text, item)) return undefined;
  const [start, end] = [lineStart(text, item.start), nextLineStart(text, item.end)];
  const edited = applied(text, inside);
  const lineBreak = lineBreakOf(text);
  const moved = edited
    .slice(start, end + edited.length - text.length)
    .trimEnd()
    .replace(new RegExp(`^ {${item.start - start}}`, 'gm'), ' '.repeat(Math.floor(last.indent)));
  const at = nextLineStart(text, last.end);
  const lead = text[at - 1] === '\n' ? '' : lineBreak;
  const from = lineStart(text, removed.start);
  const added = lead + moved + lineBreak;
  return at === from
    ? [edit(file, from, end, added)]
    : [edit(file, from, end, ''), edit(file, at, at, added)];
}
