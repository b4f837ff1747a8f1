// A placeholder alone on its line may stand for any lines at all. Left bare between two keys it
// would be a syntax error, so it gets the shape of the lines around it.
import { unknownInText, unknownThroughout, type Unknown } from '../unknown';
import type { Insertion } from './output';

interface Line {
  readonly offset: number;
  readonly indent: number;
  readonly isItem: boolean;
  /** The column of what follows the dashes, if there are any. */
  readonly column: number;
  /** Its value is on the lines below. */
  readonly opens: boolean;
  readonly isMarker: boolean;
  /** Set where the line holds nothing else. */
  readonly unknown: Unknown | undefined;
}

export function shapeUnknownLines(text: string): Insertion[] {
  const isBare = (line: string) => unknownThroughout(line.trim());
  if (!unknownInText(text) || !text.split('\n').some(isBare)) return [];
  const lines = significantLines(text);
  const insertions: Insertion[] = [];
  // The nearest earlier line of each lesser indentation.
  const above: Line[] = [];
  let next = 0;
  lines.forEach((line, index) => {
    if (line.unknown) {
      for (next = Math.max(next, index); lines[next]?.unknown;) next++;
      const alone = next === index + 1;
      const shape = shapeOf(line, above, lines[next]?.isMarker ? undefined : lines[next], alone);
      const key = line.unknown.placeholder(index + 1);
      const lead = { item: '- ', entry: `${key}: `, value: '', comment: '# ' }[shape.kind];
      const padding = ' '.repeat(shape.indent - line.indent);
      insertions.push({ at: line.offset + line.indent, text: padding + lead });
      if (shape.kind === 'comment') return;
      const { indent } = shape;
      line = { ...line, indent, column: indent, isItem: shape.kind === 'item' };
    }
    while (above.length > 0 && (above.at(-1)?.indent ?? 0) >= line.indent) above.pop();
    if (!line.isMarker) above.push(line);
  });
  return insertions.filter((insertion) => insertion.text !== '');
}

interface Shape {
  readonly kind: 'item' | 'entry' | 'value' | 'comment';
  readonly indent: number;
}

function shapeOf(
  line: Line,
  above: readonly Line[],
  next: Line | undefined,
  alone: boolean,
): Shape {
  const { indent } = line;
  const previous = above.at(-1);
  const like = (sibling: Line): Shape => {
    return { kind: sibling.isItem ? 'item' : 'entry', indent: sibling.indent };
  };
  if (!previous || previous.opens) {
    const floor = previous ? previous.column + 1 : 0;
    const isChild = next && (next.indent >= floor || (next.isItem && next.indent === floor - 1));
    if (isChild && next.indent >= indent) return like(next);
    // Of several in a row the last is the value, since nothing says whether they are keys or items.
    if (isChild || !alone) return { kind: 'comment', indent };
    return { kind: 'value', indent: Math.max(indent, floor) };
  }
  if (next && next.indent > indent) return like(next);
  for (const earlier of above) {
    if (earlier.indent === indent) return like(earlier);
    if (earlier.column === indent) return { kind: 'entry', indent };
  }
  return next?.indent === indent ? like(next) : { kind: 'comment', indent };
}

function significantLines(text: string): Line[] {
  const lines: Line[] = [];
  let offset = 0;
  for (const whole of text.split('\n')) {
    const content = whole.trim();
    if (content !== '' && !content.startsWith('#')) {
      const indent = whole.length - whole.trimStart().length;
      const dashes = /^(?:-(?: +|$)){0,100}/.exec(content)?.[0].length ?? 0;

      const isDash = dashes === content.length;
      lines.push({
        offset,
        indent,
        isItem: dashes > 0,
        column: isDash ? indent : indent + dashes,
        opens: isDash || /:(?: +[&!][^\s:]{0,200})?(?: +[|>][\d+-]*)?(?: +#[^:]*)?$/.test(content),
        isMarker: indent === 0 && /^---(?: |$)/.test(content),
        unknown: unknownThroughout(content),
      });
    }
    offset += whole.length + 1;
  }
  return lines;
}
