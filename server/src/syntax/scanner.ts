// Reads the keys, scalars and punctuation of YAML for `tree.ts`, from a text whose actions are
// masked.
import type { Range } from '../text/spans';

/** Stands in the masked text for each character of an action that prints nothing. */
export const silentFiller = '\u0001';
/** Stands in the masked text for each character of an action that prints. */
export const printedFiller = '\u0002';

/** A scalar as it is written. The text and the range leave out its quotes. */
export interface ScalarToken extends Range {
  readonly text: string;
  readonly outerEnd: number;
  readonly quoted: boolean;
  readonly templated: boolean;
}

export function touches(range: Range | undefined, offset: number): boolean {
  return range !== undefined && range.start <= offset && offset <= range.end;
}

const isBlank = (sign: string) =>
  sign === ' ' || sign === '\t' || sign === '\r' || sign === silentFiller || sign === '\uFEFF';
const endsWord = (sign: string) => sign === '' || sign === '\n' || isBlank(sign);

/**
 * A position in the masked text. It stays on its line, except in `nextLine`, `skipInBrackets` and
 * `skipBlockScalar`.
 */
export class Scanner {
  offset = 0;
  private lineStart = 0;

  constructor(
    private readonly text: string,
    private readonly masked: string,
  ) {}

  get done(): boolean {
    return this.offset >= this.masked.length;
  }

  get column(): number {
    return columnAt(this.masked, this.lineStart, this.offset);
  }

  peek(ahead = 0): string {
    return this.masked.charAt(this.offset + ahead);
  }

  take(): string {
    return this.masked.charAt(this.offset++);
  }

  nextLine(): void {
    const newline = this.masked.indexOf('\n', this.offset);
    this.lineStart = this.offset = newline < 0 ? this.masked.length : newline + 1;
  }

  atSeparator(): boolean {
    return this.masked.startsWith('---', this.offset) && endsWord(this.peek(3));
  }

  atAction(): boolean {
    return this.peek() === printedFiller;
  }

  atValueSign(): boolean {
    return '[{"\'|>&*'.includes(this.peek());
  }

  atDashOrKey(): boolean {
    const { offset } = this;
    const found = this.takeDash() || this.takeKey() !== undefined;
    this.offset = offset;
    return found;
  }

  /** Moves past blanks. It returns false if nothing but a comment is left on the line. */
  skipToContent(): boolean {
    while (isBlank(this.peek())) this.offset++;
    return !this.done && this.peek() !== '\n' && this.peek() !== '#';
  }

  /**
   * Moves to the next item in brackets, past commas and line ends. It returns false at a line that
   * is indented too little to be inside the brackets.
   */
  skipInBrackets(indent: number): boolean {
    const start = { offset: this.offset, lineStart: this.lineStart };
    for (;;) {
      if (this.skipToContent()) {
        const isInside = this.lineStart === start.lineStart || this.column > indent;
        if (!isInside && !']}'.includes(this.peek())) break;
        if (this.peek() !== ',') return true;
        start.offset = ++this.offset;
        start.lineStart = this.lineStart;
      } else if (this.done) break;
      else this.nextLine();
    }
    Object.assign(this, start);
    while (this.peek() === ' ') this.offset++;
    return false;
  }

  /** Moves to the end of a block scalar's last line, and returns that offset. */
  skipBlockScalar(indent: number): number {
    const lineEnd = () => {
      while (!this.done && this.peek() !== '\n' && this.peek() !== '\r') this.offset++;
      return { offset: this.offset, lineStart: this.lineStart };
    };
    let last = lineEnd();
    for (this.nextLine(); !this.done; this.nextLine()) {
      if (!this.skipToContent() && this.peek() !== '#') continue;
      if (this.column > indent) last = lineEnd();
      else if (!this.atAction()) break;
    }
    Object.assign(this, last);
    return last.offset;
  }

  takeDash(): boolean {
    const found = this.peek() === '-' && endsWord(this.peek(1));
    if (found) this.offset++;
    return found;
  }

  takeColon(): boolean {
    const found = this.peek() === ':';
    if (found) this.offset++;
    return found;
  }

  takeKey(): ScalarToken | undefined {
    if ('[{'.includes(this.peek())) return undefined;
    const { offset } = this;
    const key = this.takeScalar('key');
    while (isBlank(this.peek())) this.offset++;
    if (this.takeColon()) return key;
    this.offset = offset;
    return undefined;
  }

  /** Moves past a tag and an anchor, and returns the anchor's name. */
  takeProperties(): ScalarToken | undefined {
    let anchor: ScalarToken | undefined;
    while (this.skipToContent() && '&!'.includes(this.peek())) {
      const isAnchor = this.take() === '&';
      const start = this.offset;
      while (!endsWord(this.peek())) this.offset++;
      if (isAnchor) anchor = this.token(start, this.offset, false);
    }
    return anchor;
  }

  takeScalar(place: 'key' | 'block' | 'brackets'): ScalarToken {
    if (this.peek() === '"' || this.peek() === "'") return this.takeQuoted();
    const start = this.offset;
    let end = start;
    for (; !this.done && this.peek() !== '\n'; this.offset++) {
      const sign = this.peek();
      if (sign === '#' && this.offset > end) break;
      if (sign === ':' && place !== 'block' && endsWord(this.peek(1))) break;
      if (place === 'brackets' && ',[]{}'.includes(sign)) break;
      if (!isBlank(sign)) end = this.offset + 1;
    }
    this.offset = end;
    return this.token(start, end, false);
  }

  /** A quote that is not closed ends with its line, so that it spoils no other. */
  private takeQuoted(): ScalarToken {
    const quote = this.take();
    const start = this.offset;
    while (!this.done && this.peek() !== '\n' && this.peek() !== '\r') {
      const escapes = quote === '"' ? this.peek() === '\\' : this.peek() + this.peek(1) === "''";
      if (escapes && !endsWord(this.peek(1))) this.offset++;
      else if (this.peek() === quote) return this.token(start, this.offset++, true);
      this.offset++;
    }
    return this.token(start, this.offset, true);
  }

  private token(start: number, end: number, quoted: boolean): ScalarToken {
    const text = this.text.slice(start, end);
    const templated = text !== this.masked.slice(start, end);
    return { text, start, end, outerEnd: this.offset, quoted, templated };
  }
}

/** The column that an offset has after rendering, when actions that print nothing take no room. */
export function columnAt(masked: string, lineStart: number, offset: number): number {
  let column = 0;
  for (let index = lineStart; index < offset; index++) {
    if (masked[index] !== silentFiller && masked[index] !== '\uFEFF') column++;
  }
  return column;
}
