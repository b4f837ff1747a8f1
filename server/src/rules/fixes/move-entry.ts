// The fix that moves an entry of a release's values to another path in the same file or inline map.
import { entryAt } from '../../charts';
import { isContainer, placeOf, type Place } from '../../state';
import type { KeyPath } from '../../state/schema';
import type { ValueMap } from '../../template';
import { lineBreakOf, lineStart, nextLineStart, startsLine } from '../../text/lines';
import type { Range } from '../../text/spans';
import type { RuleContext } from '../core/context';
import type { Fix } from '../core/diagnostic';
import { edit, literalSpan } from './edits';

/** A block entry as it stands in its file, from the start of its first line to that of the line after it. */
interface Block extends Range {
  readonly file: string;
  readonly column: number;
  readonly keyEnd: number;
  /** False for `- key:`, whose line cannot be taken away. */
  readonly ownsLine: boolean;
}

/** Undefined where the text is not plain enough to be sure of the result, as in `{a: 1}` or a loop. */
export function moveEntry(
  context: RuleContext,
  title: string,
  layer: ValueMap,
  from: KeyPath,
  to: KeyPath,
): Fix | undefined {
  const placeAt = (path: KeyPath) => {
    const container = entryAt(layer, path.slice(0, -1));
    return isContainer(container) ? placeOf(container, path.at(-1) ?? '') : undefined;
  };
  const blockAt = (path: KeyPath) => blockOf(context, placeAt(path), String(path.at(-1)));
  const keysAt = (path: KeyPath) => {
    const map = entryAt(layer, path);
    return map instanceof Map ? [...map.keys()] : [];
  };

  // The deepest map on the way that is there already gets the entry, after its last one.
  let depth = to.length - 1;
  while (depth > 0 && entryAt(layer, to.slice(0, depth)) === undefined) depth--;
  const home = to.slice(0, depth);
  const isEmpty = entryAt(layer, home) === null;
  const neighbour = blockAt(isEmpty ? home : [...home, keysAt(home).at(-1) ?? '']);
  // A key that is left with nothing below it would be a null, which removes the chart's defaults.
  let taken = from;
  const holdsHome = (path: KeyPath) => path.every((step, index) => home[index] === step);
  while (keysAt(taken.slice(0, -1)).length === 1 && !holdsHome(taken.slice(0, -1)))
    taken = taken.slice(0, -1);

  const [moved, removed] = [blockAt(from), blockAt(taken)];
  const added = to.slice(depth).map(String);
  if (!moved || !removed?.ownsLine || neighbour?.file !== moved.file) return undefined;
  if (!added.every((key) => /^[a-z_][\w-]*$/i.test(key)) || typeof to[depth] === 'number')
    return undefined;
  const { file } = moved;
  const text = context.textOf(file);
  const [first, last] = [
    Math.min(removed.start, neighbour.start),
    Math.max(removed.end, neighbour.end),
  ];
  // An action could be a condition or a loop around one of the two places, and an alias needs its anchor above it.
  if (/\{\{-?\s*(if|else|end|range|with)\b|indent|:\s+[&*]\w/.test(text.slice(first, last)))
    return undefined;
  if (isEmpty && !/^\s*:\s*(#.*)?$/.test(text.slice(neighbour.keyEnd, neighbour.end).trimEnd()))
    return undefined;

  const lineBreak = lineBreakOf(text);
  const column = neighbour.column + (isEmpty ? 2 : 0);
  const heads = added.map((key, index) => ' '.repeat(column + 2 * index) + key);
  const rest = text.slice(moved.keyEnd, moved.end).trimEnd();
  const indent = ' '.repeat(column + 2 * (added.length - 1));
  const lines =
    heads.join(`:${lineBreak}`) +
    rest.replace(new RegExp(`\n {${moved.column}}`, 'g'), `\n${indent}`) +
    lineBreak;
  const at = neighbour.end;
  if (removed.start <= at && at <= removed.end)
    return { title, edits: [edit(file, removed.start, removed.end, lines)] };
  const lead = text[at - 1] === '\n' ? '' : lineBreak;
  return {
    title,
    edits: [edit(file, removed.start, removed.end, ''), edit(file, at, at, lead + lines)],
  };
}

function blockOf(context: RuleContext, place: Place | undefined, name: string): Block | undefined {
  const key = place?.keyOrigin;
  if (
    !key ||
    key.via?.some(({ kind }) => kind !== 'base' && kind !== 'inherit') ||
    !literalSpan(context, key, name)
  )
    return undefined;
  const text = context.textOf(key.file);
  const start = lineStart(text, key.start);
  const column = key.start - start;
  if (!/^[ -]*$/.test(text.slice(start, key.start))) return undefined;
  // It goes on over the lines that are indented further, and over a list at its own level.
  const goesOn = new RegExp(`(?:[ \\t]*(?:#.*)?\\r?\\n)*? {${column}}(?: +\\S|- )`, 'y');
  let end = nextLineStart(text, key.start);
  for (goesOn.lastIndex = end; goesOn.test(text); goesOn.lastIndex = end)
    end = nextLineStart(text, goesOn.lastIndex);
  return { file: key.file, start, end, column, keyEnd: key.end, ownsLine: startsLine(text, key) };
}
