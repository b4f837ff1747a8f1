// Go's `fmt.Sprintf`, with its verbs, flags and notes on mistakes.
import { descend, spend } from '../budget';
import { Unknown, unknownInText } from '../unknown';
import { GoObject, Int64, integerOf, isNilList, sortedKeys, typeName, type Value } from '../values';
import { byteLength, toBytes } from './bytes';
import { formatScalar, formatValue, formatWith, type Scalar } from './format';
import { formatBinaryFloat, formatFloat, hex, quote } from './strconv';

interface Verb {
  letter: string;
  flags: string;
  width?: number;
  precision?: number;
}

/** Picks an operand, as `[2]` does. Go takes all up to the next `]` for one, or else the `[` alone. */
const operandIndex = /(\[(?:[^\]]{0,200}\])?)?/.source;
const directive = new RegExp(
  `%([-+# 0]*)${operandIndex}(\\*|\\d+)?(?:(\\.)${operandIndex}(\\*|\\d+)?)?${operandIndex}([^]?)`,
  'gu',
);

/** As `fmt.Sprintf`, with its notes on bad verbs and on missing and extra operands. */
export function printf(format: string, values: readonly Value[]): string {
  let next = 0;
  let reordered = false;
  const text = format.replace(directive, (_, ...groups: (string | undefined)[]) => {
    const [flags = '', widthIndex, width, dot, precisionIndex, precision, index, letter = ''] =
      groups;
    const verb: Verb = { letter, flags };
    let notes = '';
    let badIndex = widthIndex !== undefined && (width ? width !== '*' : dot !== undefined);
    const seek = (position: string | undefined) => {
      if (position === undefined) return;
      reordered = true;
      const wanted = Number(/^\[(\d+)\]$/.exec(position)?.[1]) - 1;
      if (values[wanted] !== undefined) next = wanted;
      else badIndex = true;
    };
    const amount = (written: string, note: string) => {
      const given =
        written === '*' && next < values.length ? integerOf(values[next++] ?? null) : undefined;
      const number = Number(written === '*' ? given : written);
      if (Math.abs(number) <= 1e6 && (number >= 0 || note === 'WIDTH')) return number;
      notes += `%!(BAD${note})`;
      return undefined;
    };
    seek(widthIndex);
    if (width) verb.width = amount(width, 'WIDTH');
    if (verb.width !== undefined && verb.width < 0)
      [verb.width, verb.flags] = [-verb.width, `${flags}-`];
    seek(precisionIndex);
    if (dot && (letter || precision)) verb.precision = amount(precision ?? '0', 'PREC');
    else if (dot) verb.letter = dot;
    seek(index);
    spend(5 + ((verb.width ?? 0) + (verb.precision ?? 0)) / 16);
    if (verb.letter === '') return `${notes}%!(NOVERB)`;
    if (verb.letter === '%') return `${notes}%`;
    if (badIndex) return `${notes}%!${verb.letter}(BADINDEX)`;
    const value = values[next];
    if (value === undefined) return `${notes}%!${verb.letter}(MISSING)`;
    next++;
    return notes + formatOperand(value, verb);
  });
  if (reordered || next >= values.length) return text;
  const extra = values
    .slice(next)
    .map((value) => (value === null ? '<nil>' : `${typeName(value)}=${formatValue(value)}`));
  return `${text}%!(EXTRA ${extra.join(', ')})`;
}

function formatOperand(value: Value, verb: Verb): string {
  const { letter, flags } = verb;
  if (value instanceof Unknown)
    return letter === 'q' ? quote(value.placeholder()) : value.placeholder();
  if (letter === 'T' && value === null) return pad('<nil>', verb);
  if (letter === 'T') return formatText(typeName(value), { ...verb, letter: 's' });
  if (letter === 'v' && flags.includes('#')) return pad(goSyntax(value, 0), verb);
  const plain = letter === 'v' ? { ...verb, flags: flags.replaceAll('+', '') } : verb;
  return formatWith(value, (scalar) => formatWithVerb(scalar, plain) ?? badVerb(scalar, plain));
}

function formatWithVerb(value: Scalar, verb: Verb): string | undefined {
  const { letter } = verb;
  if (value === null) return letter === 'v' ? pad('<nil>', verb) : undefined;
  if (typeof value === 'boolean')
    return 'tv'.includes(letter) ? pad(String(value), verb) : undefined;
  if (typeof value === 'string')
    return 'vsqxX'.includes(letter) ? formatText(value, verb) : undefined;
  if (typeof value === 'number')
    return 'veEfFgGxXb'.includes(letter) ? formatReal(value, verb) : undefined;
  return formatInteger(value instanceof Int64 ? value.value : value, verb);
}

function badVerb(value: Scalar, verb: Verb): string {
  if (value === null) return `%!${verb.letter}(<nil>)`;
  return `%!${verb.letter}(${typeName(value)}=${formatWithVerb(value, { ...verb, letter: 'v' })})`;
}

function formatText(whole: string, verb: Verb): string {
  const { letter, flags, precision } = verb;
  const isCut = precision !== undefined || letter === 'x' || letter === 'X';
  const unknown = isCut || verb.width ? unknownInText(whole) : undefined;
  if (unknown) return unknown.placeholder();
  if (letter === 'x' || letter === 'X') {
    spend(whole.length * 2);
    const prefix = flags.includes('#') ? '0x' : '';
    const bytes = [...toBytes(whole).subarray(0, precision)].map((byte) => hex(byte, 2));
    const digits = bytes.length ? prefix + bytes.join(flags.includes(' ') ? ` ${prefix}` : '') : '';
    return pad(letter === 'X' ? digits.toUpperCase() : digits, verb);
  }
  const text = precision === undefined ? whole : [...whole].slice(0, precision).join('');
  if (letter !== 'q') return pad(text, verb);
  const isRaw = flags.includes('#') && !/[`\p{Cc}\p{Cs}\ufeff]/u.test(text.replaceAll('\t', ''));
  return pad(isRaw ? `\`${text}\`` : quote(text, '"', flags.includes('+')), verb);
}

const bases: Record<string, number> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };

function formatInteger(value: bigint, verb: Verb): string | undefined {
  const { letter, flags, precision } = verb;
  const isRune = value >= 0n && value <= 0x10ffffn && (value < 0xd800n || value > 0xdfffn);
  const rune = String.fromCodePoint(isRune ? Number(value) : 0xfffd);
  if (letter === 'c') return pad(rune, verb);
  if (letter === 'q') return pad(quote(rune, "'", flags.includes('+')), verb);
  const spaced = { ...verb, flags: flags.replaceAll('0', '') };
  if (letter === 'U') {
    const digits = BigInt.asUintN(64, value).toString(16).toUpperCase();
    const shown = flags.includes('#') && isRune && quote(rune, '') === rune ? ` '${rune}'` : '';
    return pad(`U+${digits.padStart(Math.max(precision ?? 4, 4), '0')}${shown}`, spaced);
  }
  const base = bases[letter];
  if (!base) return undefined;
  if (precision === 0 && value === 0n) return pad('', spaced);
  const sign = signOf(value < 0n, flags);
  const least = precision ?? (padsWithZeros(verb) ? (verb.width ?? 0) - sign.length : 0);
  const digits = (value < 0n ? -value : value).toString(base).padStart(least, '0');
  const octal = digits.startsWith('0') ? '' : '0';
  const prefix = flags.includes('#') ? ({ 2: '0b', 8: octal, 16: '0x' }[base] ?? '') : '';
  const number = (letter === 'O' ? '0o' : '') + prefix + digits;
  return pad(sign + (letter === 'X' ? number.toUpperCase() : number), spaced);
}

function formatReal(value: number, verb: Verb): string {
  const { letter, flags } = verb;
  const format = letter.toLowerCase() as 'e' | 'f' | 'g' | 'v' | 'x' | 'b';
  const precision = verb.precision ?? (format === 'e' || format === 'f' ? 6 : undefined);
  const isBinary = format === 'x' || format === 'b';
  const text = isBinary
    ? formatBinaryFloat(value, format, precision)
    : formatFloat(value, format, precision);
  let digits = text.replace(/^[+-]/, '');
  const sign = signOf(
    text.startsWith('-'),
    value === Infinity && !flags.includes(' ') ? '+' : flags,
  );
  if (!Number.isFinite(value))
    return pad(sign + digits, { ...verb, flags: flags.replaceAll('0', '') });
  if (flags.includes('#') && format !== 'b')
    digits = withPoint(digits, 'vgGx'.includes(letter) ? (precision ?? 6) : 0);
  if ('EGX'.includes(letter)) digits = digits.toUpperCase();
  if (padsWithZeros(verb)) digits = digits.padStart((verb.width ?? 0) - sign.length, '0');
  return pad(sign + digits, verb);
}

/** The `#` flag keeps the point, and for `%g` the trailing zeros. */
function withPoint(number: string, significant: number): string {
  const [mantissa = '', exponent = ''] = number.split(/(?=[ep][+-])/);
  const present = mantissa === '0' ? 1 : mantissa.replace('.', '').replace(/^0+/, '').length;
  const zeros = '0'.repeat(Math.max(significant - present, 0));
  return `${mantissa}${mantissa.includes('.') ? '' : '.'}${zeros}${exponent}`;
}

function goSyntax(value: Value, depth: number): string {
  descend(depth);
  const inner = (item: Value | undefined) =>
    item == null ? 'interface {}(nil)' : goSyntax(item, depth + 1);
  if (typeof value === 'string') {
    spend(byteLength(value) / 16);
    return quote(value);
  }
  if (value instanceof Unknown) return value.placeholder();
  if (Array.isArray(value)) {
    return typeName(value) + (isNilList(value) ? '(nil)' : `{${value.map(inner).join(', ')}}`);
  }
  if (value instanceof Map) {
    const entries = sortedKeys(value).map((key) => `${quote(key)}:${inner(value.get(key))}`);
    return `${typeName(value)}{${entries.join(', ')}}`;
  }
  if (!(value instanceof GoObject)) return formatScalar(value);
  const fields = [...value.fields].map(([name, item]) => `${name}:${inner(item)}`);
  return value.text() ?? `${value.type}{${fields.join(', ')}}`;
}

function signOf(negative: boolean, flags: string): string {
  if (negative) return '-';
  return flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

const padsWithZeros = ({ flags }: Verb) => flags.includes('0') && !flags.includes('-');

function pad(text: string, verb: Verb): string {
  const missing = verb.width ? verb.width - [...text].length : 0;
  if (missing <= 0) return text;
  if (verb.flags.includes('-')) return text + ' '.repeat(missing);
  return (padsWithZeros(verb) ? '0' : ' ').repeat(missing) + text;
}
