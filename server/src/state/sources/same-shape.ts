// Tells whether two renders of a template give values of the same shape. The releases that share a
// template mostly differ in names and counts. Those cannot make valid YAML invalid, nor change a key
// or a type, so one parse serves every rule that looks at nothing else. It errs towards "no", which
// only costs a parse.
import { cached } from '../../../../common/src/collections';
import { resolveScalar, unknownInText, type Piece, type Rendering } from '../../template';
import { lineStart, nextLineStart } from '../../text/lines';
import type { Range } from '../../text/spans';
import { boolWords } from '../../yaml';

/** The dashes and the key that a line starts with. */
const lineHead = /^ *(?:- +)*(?:(?:[\w./-]+|"[\w./-]+"): +)?/;
/** A value with none of these holds no key, anchor, alias, tag, escape, header or reference. */
const marks = /:(?:[\s"']|$)|(?:^|[\s[,])[&*!?|>%{]|[\\{]|ref\+/;
/** What may end a scalar. */
const separators = /([\s,[\]"'#]+)/;
/** YAML gives none of these characters a meaning inside a word. */
const word = /^[A-Za-z\d][\w./:@=-]*$/;

/** Whether they differ only in words of values. Their nodes then have the same places in the template. */
export function haveSameShape(first: Rendering, second: Rendering): boolean {
  if (!haveSameSources(first, second)) return false;
  // A template mostly prints a name in many lines that look alike.
  const approved = new Map<string, string>();
  return changedLines(first, second).every(({ lines, otherLines }) => {
    if (approved.get(lines) === otherLines) return true;
    approved.set(lines, otherLines);
    return differInValues(lines, otherLines, hasBraces(first));
  });
}

/** Whether the same text and the same actions printed them, in the same order. */
export function haveSameSources(first: Rendering, second: Rendering): boolean {
  const [ones, others] = [first.map.pieces, second.map.pieces];
  return (
    ones.length === others.length &&
    regionsOf(first) === regionsOf(second) &&
    ones.every((one, index) => haveSameSource(one, others[index] ?? one))
  );
}

/** The words of `first` that another render of its shape has otherwise, in order. */
export function changedWords(first: Rendering, second: Rendering): (Range & { text: string })[] {
  const words: (Range & { text: string })[] = [];
  for (const { offset, lines, otherLines } of changedLines(first, second)) {
    const otherParts = otherLines.split(separators);
    let start = offset;
    for (const [index, part] of lines.split(separators).entries()) {
      const [text = part, end] = [otherParts[index], start + part.length];
      if (text !== part && start >= (words.at(-1)?.end ?? 0)) words.push({ start, end, text });
      start = end;
    }
  }
  return words;
}

/** The lines around each action that printed something else. A line with two of them comes twice. */
function changedLines(first: Rendering, second: Rendering) {
  const changed: { offset: number; lines: string; otherLines: string }[] = [];
  for (const [index, one] of first.map.pieces.entries()) {
    const other = second.map.pieces[index];
    if (one.literal || !other) continue;
    if (first.text.slice(one.start, one.end) === second.text.slice(other.start, other.end))
      continue;
    const [lines, otherLines] = [linesAround(first, one), linesAround(second, other)];
    changed.push({ offset: lineStart(first.text, one.start), lines, otherLines });
  }
  return changed;
}

const braces = new WeakMap<Rendering, boolean>();

export function hasBraces(rendering: Rendering): boolean {
  return cached(braces, rendering, () => /\{(?!\})/.test(rendering.text));
}

/** The start of a line, with a key that is the same for all lines. That makes no odds to `differInValues`. */
export function withPlainHead(line: string): string {
  return line.replace(lineHead, (head) => (head.includes(':') ? 'k: ' : head));
}

function haveSameSource(one: Piece, other: Piece): boolean {
  const [{ file, start, end }, { source }] = [one.source, other];
  return (
    one.literal === other.literal &&
    one.sensitive === other.sensitive &&
    (!one.literal || one.end - one.start === other.end - other.start) &&
    (one.source === source ||
      (start === source.start && end === source.end && file === source.file))
  );
}

function regionsOf({ map }: Rendering): string {
  const indexAt = (offset: number) => map.indexAt(offset);
  return map.unknownRegions
    .map(({ start, end, unknown }) => [indexAt(start), indexAt(end - 1), unknown.placeholder()])
    .join();
}

function linesAround({ text }: Rendering, { start, end }: Piece): string {
  return text.slice(lineStart(text, start), nextLineStart(text, end - 1));
}

export function differInValues(one: string, other: string, hasBraces: boolean): boolean {
  const [lines, otherLines] = [one.split('\n'), other.split('\n')];
  return (
    lines.length === otherLines.length &&
    lines.every(
      (line, index) =>
        line === otherLines[index] || differInValue(line, otherLines[index] ?? '', hasBraces),
    )
  );
}

function differInValue(line: string, otherLine: string, hasBraces: boolean): boolean {
  const head = lineHead.exec(line)?.[0] ?? '';
  // A line that starts in the first column without a key may be a whole document.
  if (head === '' || !otherLine.startsWith(head)) return false;
  const [value, otherValue] = [line.slice(head.length), otherLine.slice(head.length)];
  if (marks.test(value) || marks.test(otherValue)) return false;
  // Inside `{ }`, a word at the start of a line or after a comma is a key.
  if ((!head.includes(':') || /,\s*\S/.test(value)) && hasBraces) return false;
  const [parts, otherParts] = [value.split(separators), otherValue.split(separators)];
  return (
    parts.length === otherParts.length &&
    parts.every((part, index) => {
      const otherPart = otherParts[index] ?? '';
      const kind = part === otherPart ? 'same' : kindOf(part);
      return kind === 'same' || (kind !== undefined && kind === kindOf(otherPart));
    })
  );
}

/** Undefined for a word that may be read as something other than it looks, such as `1.10` or `no`. */
function kindOf(text: string): 'count' | 'switch' | 'text' | undefined {
  if (/^(?:0|[1-9]\d{0,4})$/.test(text)) return 'count';
  if (text === 'true' || text === 'false') return 'switch';
  const isText =
    word.test(text) && resolveScalar(text) === text && !boolWords.has(text) && !unknownInText(text);
  return isText ? 'text' : undefined;
}
