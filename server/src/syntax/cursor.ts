// Says where in the YAML of a file an offset is: in which key or value, and under which path.
import { lineStart } from '../text/lines';
import type { Range } from '../text/spans';
import { columnAt, silentFiller, touches } from './scanner';
import { pathOf, type SyntaxNode } from './tree';

/** Where in the YAML the cursor is. */
export interface Cursor {
  readonly in: 'key' | 'value';
  /** The map that the key belongs to, or the node whose value this is. */
  readonly owner: SyntaxNode;
  /** The path of the owner. For a value still to be typed in brackets, it has one more index. */
  readonly path: ReturnType<typeof pathOf>;
  /** The word at the cursor; empty where there is none yet. */
  readonly word: Range;
  /** The entry whose key the cursor is in. */
  readonly entry?: SyntaxNode;
}

/**
 * Finds the key or value at an offset. There is none in a comment, in a block scalar, or between
 * the words of a line.
 */
export function cursorAt(
  parts: readonly SyntaxNode[],
  masked: string,
  offset: number,
): Cursor | undefined {
  const node = lastNodeBefore(parts, offset);
  if (!node) return undefined;
  const at = (place: Cursor['in'], owner: SyntaxNode, word: Range, entry?: SyntaxNode) => ({
    in: place,
    owner,
    path: pathOf(owner),
    word,
    entry,
  });
  if (node.parent && node.key && touches(node.key, offset)) {
    return at('key', node.parent, node.key, node);
  }
  if (node.value && touches(node.value, offset)) return at('value', node, node.value);

  const start = lineStart(masked, offset);
  const before = masked.slice(start, offset).replaceAll(silentFiller, '');
  if (/(^|\s)#/.test(before)) return undefined;
  const here = { start: offset, end: offset };
  const brackets = enclosing(node, (n) => isInBrackets(n, masked, offset));
  if (brackets && /(^|[[{,])\s*$/.test(before)) {
    if (brackets.style === '{') return at('key', brackets, here);
    return { ...at('value', brackets, here), path: [...pathOf(brackets), 0] };
  }
  if (before.trim() === '') {
    const column = columnAt(masked, start, offset);
    const owner = enclosing(node, (n) => n.indent < column);
    return owner && !owner.value && !owner.style ? at('key', owner, here) : undefined;
  }
  const awaitsValue = node.parent && !node.value && !node.style && !node.lacksColon;
  return awaitsValue && /\s$/.test(before) ? at('value', node, here) : undefined;
}

/** The node that starts last at or before an offset. */
export function lastNodeBefore(
  nodes: readonly SyntaxNode[],
  offset: number,
): SyntaxNode | undefined {
  const node = nodes.findLast(({ start }) => start <= offset);
  return node && (lastNodeBefore(node.children, offset) ?? node);
}

/** The node itself or its nearest ancestor that passes a test. */
export function enclosing(
  node: SyntaxNode | undefined,
  test: (node: SyntaxNode) => boolean,
): SyntaxNode | undefined {
  return !node || test(node) ? node : enclosing(node.parent, test);
}

function isInBrackets(node: SyntaxNode, masked: string, offset: number): boolean {
  if (node.style !== '[' && node.style !== '{') return false;
  const isClosed = masked[node.end - 1] === (node.style === '[' ? ']' : '}');
  return isClosed ? offset < node.end : offset <= node.end;
}
