// The fast path's reading of scalars that have escapes or several lines. It finds where one ends,
// and leaves the folding and the escapes to the `yaml` library.
import { CST } from 'yaml';
import { cached } from '../../../common/src/collections';
import type { ScalarStyle } from './nodes';

export interface LongScalar {
  readonly text: string;
  readonly style: ScalarStyle;
  readonly end: number;
}

const header = /[|>]-?(?= *\n)/y;
const firstIndent = / *\n+( +)\S/y;
const blank = '(?: *\\n)';
const plainWord = '(?:[^\\s:#]|:(?=\\S)|(?<!\\s)#)';
const quotedBreak = (indent: number) => `\\n${blank}* {${indent + 1}}`;

const doubleQuoted = byIndent(
  (indent) => `"(?:[^"\\\\\\r\\n]+(?=["\\\\\\n])|\\\\["\\\\nt ]|\\\\?${quotedBreak(indent)})*"`,
);
const singleQuoted = byIndent(
  (indent) => `'(?:[^'\\r\\n]+(?=['\\n])|''|${quotedBreak(indent)})*'(?!')`,
);
const plainLines = byIndent(
  (indent) => `(?:${blank}+ {${indent + 1},}${plainWord}(?: *${plainWord})*)+`,
);
const blockLines = byIndent((own) => `(?:${blank}* {${own},}[^\\s][^\\r\\n]*(?:\\n|$))+`);
/** Blanks at a block's end that reach past its indentation are text, and a line break of Windows is not ours to read. */
const oddBlockEnd = byIndent((own) => `${blank}* {${own + 1}}|${blank}* {${own}}\\S|[ \\n]*\\r`);

/** `indent` is that of the key or the dash that it belongs to. Undefined where the library must decide. */
export function readLongScalar(
  text: string,
  start: number,
  indent: number,
): LongScalar | undefined {
  const end = endOfLongScalar(text, start, indent);
  if (end === undefined) return undefined;
  const first = text[start];
  if (first === '"' || first === "'") {
    const style = first === '"' ? 'double' : 'single';
    const source = text.slice(start, end);
    const type = `${style}-quoted-scalar` as const;
    return { text: CST.resolveAsScalar({ type, offset: 0, indent, source }).value, style, end };
  }
  const from = text.indexOf('\n', start) + 1;
  const [mark, source] = [text.slice(start, from).trim(), text.slice(from, end)];
  const props: CST.Token[] = [{ type: 'block-scalar-header', offset: 0, indent, source: mark }];
  const { value } = CST.resolveAsScalar({ type: 'block-scalar', offset: 0, indent, props, source });
  const style = first === '|' ? 'literal' : 'folded';
  // Go adds no line break to a text that ends without one.
  return { text: source.endsWith('\n') ? value : value.replace(/\n$/, ''), style, end };
}

/** An unquoted scalar whose first line is from `start` to `lineEnd`, if it goes on below. */
export function continuedPlain(
  text: string,
  start: number,
  lineEnd: number,
  indent: number,
): LongScalar | undefined {
  const end = endOfContinuedPlain(text, lineEnd, indent);
  if (end === lineEnd) return undefined;
  const source = text.slice(start, end);
  const { value } = CST.resolveAsScalar({ type: 'scalar', offset: 0, indent, source });
  return { text: value, style: 'plain', end };
}

export function endOfContinuedPlain(text: string, lineEnd: number, indent: number): number {
  return plainLines(text, lineEnd, indent) ?? lineEnd;
}

export function endOfLongScalar(text: string, start: number, indent: number): number | undefined {
  if (text[start] === '"') return doubleQuoted(text, start, indent);
  if (text[start] === "'") return singleQuoted(text, start, indent);
  header.lastIndex = start;
  if (!header.test(text)) return undefined;
  firstIndent.lastIndex = header.lastIndex;
  const own = firstIndent.exec(text)?.[1]?.length ?? 0;
  const end = own > indent ? blockLines(text, text.indexOf('\n', start) + 1, own) : undefined;
  return end !== undefined && oddBlockEnd(text, end, own) === undefined ? end : undefined;
}

/** Makes a function that tells where the pattern for an indentation ends, if it matches at an offset. */
function byIndent(source: (indent: number) => string) {
  const patterns = new Map<number, RegExp>();
  const compile = (indent: number) => new RegExp(source(indent), 'y');
  return (text: string, offset: number, indent: number): number | undefined => {
    const pattern = cached(patterns, indent, () => compile(indent));
    pattern.lastIndex = offset;
    return pattern.test(text) ? pattern.lastIndex : undefined;
  };
}
