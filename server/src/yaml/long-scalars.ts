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

const patterns = new Map<string, RegExp>();

/** `indent` is that of the key or the dash that it belongs to. Undefined where the library must decide. */
export function readLongScalar(
  text: string,
  start: number,
  indent: number,
): LongScalar | undefined {
  const first = text[start];
  if (first === '|' || first === '>') return readBlock(text, start, indent);
  const lineBreak = `\\n${blank}* {${indent + 1}}`;
  const isDouble = first === '"';
  const source = matchAt(text, start, `${first} ${indent}`, () =>
    isDouble
      ? `"(?:[^"\\\\\\r\\n]+(?=["\\\\\\n])|\\\\["\\\\nt ]|\\\\?${lineBreak})*"`
      : `'(?:[^'\\r\\n]+(?=['\\n])|''|${lineBreak})*'(?!')`,
  );
  if (!source) return undefined;
  const type = isDouble ? 'double-quoted-scalar' : 'single-quoted-scalar';
  const { value } = CST.resolveAsScalar({ type, offset: 0, indent, source });
  return { text: value, style: isDouble ? 'double' : 'single', end: start + source.length };
}

/** An unquoted scalar whose first line is from `start` to `end`, if it goes on below. */
export function continuedPlain(
  text: string,
  start: number,
  end: number,
  indent: number,
): LongScalar | undefined {
  const rest = matchAt(
    text,
    end,
    `plain ${indent}`,
    () => `(?:${blank}+ {${indent + 1},}${plainWord}(?: *${plainWord})*)+`,
  );
  if (!rest) return undefined;
  const { value } = CST.resolveAsScalar({
    type: 'scalar',
    offset: 0,
    indent,
    source: text.slice(start, end) + rest,
  });
  return { text: value, style: 'plain', end: end + rest.length };
}

function readBlock(text: string, start: number, indent: number): LongScalar | undefined {
  header.lastIndex = start;
  const [mark] = header.exec(text) ?? [];
  firstIndent.lastIndex = header.lastIndex;
  const own = firstIndent.exec(text)?.[1]?.length ?? 0;
  if (!mark || own <= indent) return undefined;
  const from = text.indexOf('\n', start) + 1;
  const source = matchAt(
    text,
    from,
    `block ${own}`,
    () => `(?:${blank}* {${own},}[^\\s][^\\r\\n]*(?:\\n|$))+`,
  );
  const end = from + source.length;
  // Blanks at its end that reach past its indentation are text, and a line break of Windows is not ours to read.
  if (
    !source ||
    matchAt(
      text,
      end,
      `after ${own}`,
      () => `${blank}* {${own + 1}}|${blank}* {${own}}\\S|[ \\n]*\\r`,
    )
  )
    return undefined;
  const props: CST.Token[] = [{ type: 'block-scalar-header', offset: 0, indent, source: mark }];
  const { value } = CST.resolveAsScalar({ type: 'block-scalar', offset: 0, indent, props, source });
  const style = mark.startsWith('|') ? 'literal' : 'folded';
  // Go adds no line break to a text that ends without one.
  return { text: source.endsWith('\n') ? value : value.replace(/\n$/, ''), style, end };
}

function matchAt(text: string, offset: number, name: string, source: () => string): string {
  const pattern = cached(patterns, name, () => new RegExp(source(), 'y'));
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0] ?? '';
}
