// Keeps unknowns from breaking the YAML around them. A placeholder alone on its line may stand for
// any lines at all; left bare between two keys it would be a syntax error, so it gets their shape.
import type { Insertion } from './output';
import { unknownAtEnd, unknownInText, type Unknown } from './unknown';

interface Line {
  readonly indent: number;
  readonly isItem: boolean;
  /** The column of what follows the dashes, if there are any. */
  readonly column: number;
  /**
   * Set where the line's value is on the lines below: after a key, a dash, or the head of a block
   * scalar.
   */
  readonly opens: 'key' | 'dash' | 'text' | undefined;
  readonly isMarker: boolean;
  /**
   * Set where the line holds nothing but a placeholder. `lead` moves that to the start of a line of
   * its own.
   */
  readonly bare?: { readonly unknown: Unknown; readonly at: number; readonly lead: string };
}

interface Shape {
  readonly kind: 'item' | 'entry' | 'value' | 'comment';
  readonly indent: number;
}

export function shapeUnknownLines(text: string): Insertion[] {
  if (!unknownInText(text)) return [];
  const lines = significantLines(text);
  const insertions: Insertion[] = [];
  // The nearest earlier line of each lesser indentation.
  const above: Line[] = [];
  let next = 0;
  lines.forEach((line, index) => {
    if (line.bare) {
      for (next = Math.max(next, index); lines[next]?.bare;) next++;
      const following = lines[next]?.isMarker ? undefined : lines[next];
      const { kind, indent } = shapeOf(line, above, following, next === index + 1);
      const { unknown, at, lead } = line.bare;
      const key = unknown.placeholder(index + 1);
      const mark = { item: '- ', entry: `${key}: `, value: '', comment: '# ' }[kind];
      const margin =
        indent < line.indent ? `\n${' '.repeat(indent)}` : ' '.repeat(indent - line.indent);
      insertions.push({ at, text: lead + margin + mark });
      if (kind === 'comment') return;
      line = { ...line, indent, column: indent, isItem: kind === 'item' };
    }
    while (above.length > 0 && (above.at(-1)?.indent ?? 0) >= line.indent) above.pop();
    if (!line.isMarker) above.push(line);
  });
  return insertions.filter((insertion) => insertion.text !== '');
}

/** Whether the two sides of an unknown choice can both stand, one after the other. */
export function canFollow(first: string, second: string): boolean {
  const [a, b] = [first, second].map((text) => /^( *)(?!#)(\S.*)/m.exec(text));
  if (!a || !b) return (first + second).includes('\n') || (!a && !b);
  const [kind, other] = [a, b].map(([, , content = '']) =>
    /^-(?: |$)/.test(content) ? 'item' : /^[^[{].*:(?: |$)|^.:/.test(content) && 'entry',
  );
  const isParted = /\n *$/.test(first.slice(-200)) || /^ *\r?\n/.test(second);
  return isParted && kind !== false && other !== false && (kind === other || a[1] !== b[1]);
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
    // A key's list may be as deep as the key itself.
    const least = previous?.opens === 'key' && next?.isItem ? floor - 1 : floor;
    const isChild = next && next.indent >= least;
    if (isChild && (next.indent >= indent || previous?.opens !== 'text')) return like(next);
    // Of several placeholders in a row, the last is the value and the others become comments, since
    // nothing says whether they are keys or items.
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

const opensPattern = /(?::|^-(?= +[&!|>]))(?: +[&!][^\s:]{0,200})?( +[|>][\d+-]*)?(?: +#[^:]*)?$/;
/** What no more text can follow on its line: a key, or a value that has closed. */
const completeLine = /^(?:[\w.-]+:|(?:- +)?([\w.-]+: +)?(?:"[^"]*"|'[^']*'|\[[^\]]*\]|\{[^}]*\}))$/;

function significantLines(text: string): Line[] {
  const lines: Line[] = [];
  let offset = 0;
  for (const whole of text.split('\n')) {
    const start = offset + whole.length - whole.trimStart().length;
    const indent = start - offset;
    const content = whole.trim();
    offset += whole.length + 1;
    if (content === '' || content.startsWith('#')) continue;

    const { unknown, before = content } = unknownAtEnd(content) ?? {};
    const complete = unknown && completeLine.exec(before);
    if (unknown && before === '') {
      lines.push({ ...lineOf(content, indent), bare: { unknown, at: start, lead: '' } });
    } else if (unknown && complete && !isLoneValue(before, lines.at(-1), indent)) {
      // A trim marker has joined the placeholder to the line before, so what it stands for must
      // start with a line break.
      const head = lineOf(before, indent);
      const column = complete[1] ? head.column : indent;
      const bare = { unknown, at: start + before.length, lead: `\n${' '.repeat(column)}` };
      lines.push(head, { ...lineOf('?', column), bare });
    } else lines.push(lineOf(content, indent));
  }
  return lines;
}

/** `image:` on the line below a key may as well be the start of `image:tag`. */
function isLoneValue(before: string, previous: Line | undefined, indent: number): boolean {
  return before.endsWith(':') && previous?.opens !== undefined && previous.column < indent;
}

function lineOf(content: string, indent: number): Line {
  const dashes = /^(?:-(?: +|$)){0,100}/.exec(content)?.[0].length ?? 0;
  const isDash = dashes === content.length;
  return {
    indent,
    isItem: dashes > 0,
    column: isDash || /^[&!|>]/.test(content.slice(dashes)) ? indent : indent + dashes,
    opens: isDash ? 'dash' : opensAfterKey(content),
    isMarker: indent === 0 && /^---(?: |$)/.test(content),
  };
}

function opensAfterKey(content: string): Line['opens'] {
  const match = opensPattern.exec(content);
  if (!match) return undefined;
  return match[1] ? 'text' : match[0].startsWith('-') ? 'dash' : 'key';
}
