// The fast path for everyday YAML: block maps and lists, scalars, and brackets that end on their
// line. It is several times faster than the `yaml` library, which matters to a command that parses
// a thousand releases once. It judges nothing: at the first thing that it does not know, faults
// included, it gives up, and the library reads the piece.
import { continuedPlain, readLongScalar, type LongScalar } from './long-scalars';
import { alias, anchor, dash, gap, key, plainInBlock, plainInFlow, quoted } from './patterns';
import { spellingOf } from './scalars';
import { endOfTopLevelValue } from './skim';
import type { Pair, ParsedPiece, ScalarSyntax, YamlSyntax } from './syntax';

const deepest = 50;

/** Blanks other than spaces and line breaks, and document markers. */
const exotic = /[^\S \r\n]|\x85|^(?:---|\.\.\.)/m;

/**
 * Parses a piece, or gives undefined where the text needs the library. The value of the top-level key
 * `unread` is only checked, and may come back as null.
 */
export function parseFastPath(
  text: string,
  longest = 100_000,
  unread?: string,
): ParsedPiece | undefined {
  if (text.length > longest || exotic.test(text)) return undefined;
  const reader = new FastPathReader(text, unread);
  reader.skipGap();
  const root = reader.readBlock(0, undefined);
  return root && reader.isAtEnd ? { roots: [root], faults: [], size: reader.size } : undefined;
}

class FastPathReader {
  size = 0;
  private offset = 0;
  private lineStart = 0;

  constructor(
    private readonly text: string,
    private readonly unread: string | undefined,
  ) {}

  get isAtEnd(): boolean {
    return this.offset === this.text.length;
  }

  /** Skips blanks and comments, and says whether that reached another line or the end. */
  skipGap(): boolean {
    const before = this.offset;
    this.offset = this.endOf(gap);
    if (this.offset === before) return this.isAtEnd;
    this.lineStart = this.text.lastIndexOf('\n', this.offset - 1) + 1;
    return this.lineStart > before || this.isAtEnd;
  }

  /** The map or list that starts here. */
  readBlock(depth: number, anchor: string | undefined): YamlSyntax | undefined {
    if (depth > deepest) return undefined;
    const start = this.offset;
    const indent = this.column;
    const isList = this.sees(dash);
    const items: YamlSyntax[] = [];
    const pairs: Pair[] = [];
    let end = start;
    // A list may stand at its key's indentation, so what follows it there is the next key.
    while (!this.isAtEnd && this.column === indent && (!isList || this.sees(dash))) {
      const name = isList ? undefined : this.readScalar(key, undefined);
      if (!isList && !name) return undefined;
      this.offset++;
      const isUnread = indent === 0 && name !== undefined && name.spelling.text === this.unread;
      const value = (isUnread && this.skim()) || this.readValue(indent, isList, depth);
      if (!value || value.kind === 'joined') return undefined;
      if (name) pairs.push([name, value]);
      else items.push(value);
      end = value.end;
    }
    if (end === start || this.column > indent) return undefined;
    this.size++;
    // The copies drop the spare room of arrays that grew, which the cache would keep.
    return isList
      ? { kind: 'list', anchor, flow: false, items: items.slice(), start, end }
      : { kind: 'map', anchor, flow: false, pairs: pairs.slice(), start, end };
  }

  private skim(): YamlSyntax | undefined {
    const start = this.offset;
    const end = endOfTopLevelValue(this.text, start);
    if (end === undefined) return undefined;
    this.offset = this.lineStart = end;
    return this.scalar('', start, undefined);
  }

  /** What follows a dash or a colon, and the gap after it. */
  private readValue(indent: number, isItem: boolean, depth: number): YamlSyntax | undefined {
    this.skipSpaces();
    if (isItem && (this.sees(key) || this.sees(dash))) return this.readBlock(depth + 1, undefined);
    const name = this.take(anchor)?.slice(1);
    this.skipSpaces();
    const start = this.offset;
    if (!this.skipGap()) {
      const value = this.readOnLine(indent, depth, name);
      return value && this.skipGap() ? value : undefined;
    }
    const isNested = this.column > indent || (this.column === indent && !isItem && this.sees(dash));
    if (!isNested) return this.scalar('', start, name);
    if (this.sees(key) || this.sees(dash)) return this.readBlock(depth + 1, name);
    // `toYaml` puts even a scalar or `{}` on a line of its own. The library has other rules for a
    // block scalar there, and for a scalar after a comment.
    const isOdd = /#|[|>]$/.test(this.text.slice(start, this.offset + 1));
    const value = isOdd ? undefined : this.readOnLine(indent, depth, name);
    return value && this.skipGap() ? value : undefined;
  }

  /** A value that starts on the line of its key or dash. */
  private readOnLine(indent: number, depth: number, anchor: string | undefined) {
    const { text, offset: start } = this;
    const isQuoted = text[start] === '"' || text[start] === "'";
    if (text[start] === '|' || text[start] === '>' || (isQuoted && !this.sees(quoted)))
      return this.longScalar(readLongScalar(text, start, indent), start, anchor);
    const value = this.readInline(plainInBlock, depth, anchor);
    const continued =
      value?.kind === 'scalar' && !isQuoted && continuedPlain(text, start, value.end, indent);
    if (!continued) return value;
    this.size--;
    return this.longScalar(continued, start, anchor);
  }

  private longScalar(
    scalar: LongScalar | undefined,
    start: number,
    anchor: string | undefined,
  ): ScalarSyntax | undefined {
    if (!scalar) return undefined;
    const { text, style, end } = scalar;
    // A block scalar takes the break of its last line along, which `skipGap` must still see.
    this.offset = this.text[end - 1] === '\n' ? end - 1 : end;
    this.size++;
    return { kind: 'scalar', spelling: spellingOf(text, style), anchor, start, end };
  }

  private readInline(plain: RegExp, depth: number, anchor?: string): YamlSyntax | undefined {
    const start = this.offset;
    const first = this.text[start];
    if (first === '[' || first === '{') return this.readFlow(depth + 1, anchor);
    if (first !== '*')
      return this.readScalar(first === '"' || first === "'" ? quoted : plain, anchor);
    const name = anchor === undefined ? this.take(alias)?.slice(1) : undefined;
    this.size++;
    return name === undefined ? undefined : { kind: 'alias', name, start, end: this.offset };
  }

  private readFlow(depth: number, anchor: string | undefined): YamlSyntax | undefined {
    const start = this.offset;
    const isList = this.text[this.offset++] === '[';
    const closer = isList ? ']' : '}';
    const items: YamlSyntax[] = [];
    const pairs: Pair[] = [];
    for (this.skipSpaces(); this.text[this.offset] !== closer; this.skipSpaces()) {
      const name = isList ? undefined : this.readScalar(key, undefined);
      if (depth > deepest || (!isList && !name)) return undefined;
      if (name) this.offset++;
      this.skipSpaces();
      const value = this.readInline(plainInFlow, depth);
      if (!value) return undefined;
      if (name) pairs.push([name, value]);
      else items.push(value);
      this.skipSpaces();
      if (this.text[this.offset] === ',') this.offset++;
      else if (this.text[this.offset] !== closer) return undefined;
    }
    const end = ++this.offset;
    this.size++;
    return isList
      ? { kind: 'list', anchor, flow: true, items: items.slice(), start, end }
      : { kind: 'map', anchor, flow: true, pairs: pairs.slice(), start, end };
  }

  private readScalar(pattern: RegExp, anchor: string | undefined): ScalarSyntax | undefined {
    const start = this.offset;
    const source = this.take(pattern);
    return source === undefined ? undefined : this.scalar(source, start, anchor);
  }

  private scalar(source: string, start: number, anchor: string | undefined): ScalarSyntax {
    const style = source[0] === '"' ? 'double' : source[0] === "'" ? 'single' : 'plain';
    const text = style === 'plain' ? source : source.slice(1, -1);
    const spelling = spellingOf(text, style);
    this.size++;
    return { kind: 'scalar', spelling, anchor, start, end: start + source.length };
  }

  /** The current column. It is -1 at the end of the text, which closes every collection. */
  private get column(): number {
    return this.isAtEnd ? -1 : this.offset - this.lineStart;
  }

  private take(pattern: RegExp): string | undefined {
    const end = this.endOf(pattern);
    return end > this.offset ? this.text.slice(this.offset, (this.offset = end)) : undefined;
  }

  private sees(pattern: RegExp): boolean {
    return this.endOf(pattern) > this.offset;
  }

  private endOf(pattern: RegExp): number {
    pattern.lastIndex = this.offset;
    return pattern.test(this.text) ? pattern.lastIndex : this.offset;
  }

  private skipSpaces(): void {
    while (this.text[this.offset] === ' ') this.offset++;
  }
}
