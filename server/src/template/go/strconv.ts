// Converts between text and numbers or quoted strings, as Go's `strconv` does.
import { spend } from '../budget';
import { fromBytes, strayByte, toBytes } from './bytes';

const digitPatterns = {
  0: /^(?:0[xX](?:_?[\da-fA-F])+|0[oO]?(?:_?[0-7])+|0[bB](?:_?[01])+|0|[1-9](?:_?\d)*)$/,
  8: /^[0-7]+$/,
  10: /^\d+$/,
};

/**
 * As `strconv.ParseInt`, but the range is not checked. With base 0 a prefix gives the base, and
 * underscores may separate digits.
 */
export function parseInteger(text: string, base: 0 | 8 | 10): bigint | undefined {
  const digits = text.replace(/^[+-]/, '');
  if (digits.length > 400 || !digitPatterns[base].test(digits)) return undefined;
  const plain = digits.replaceAll('_', '');
  const isOctal = base === 8 || (base === 0 && /^0\d/.test(plain));
  const value = BigInt(isOctal ? `0o${plain}` : plain);
  return text.startsWith('-') ? -value : value;
}

const decimalPattern =
  /^[+-]?(?:\d(?:_?\d)*(?:\.(?:\d(?:_?\d)*)?)?|\.\d(?:_?\d)*)(?:e[+-]?\d(?:_?\d)*)?$/i;
const hexadecimalPattern = /^([+-]?)0x(?=\.?[\da-f_])([\da-f_]*)(?:\.([\da-f_]*))?p([+-]?\d+)$/i;

export function parseFloat64(text: string): number | undefined {
  if (text.length > 2000) return undefined;
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^nan$/i.test(text)) return NaN;
  let value = decimalPattern.test(text) ? Number(text.replaceAll('_', '')) : NaN;
  const [, sign, whole = '', part = '', power] = hexadecimalPattern.exec(text) ?? [];
  if (power !== undefined) {
    const fraction = part.replaceAll('_', '');
    const mantissa = Number(BigInt(`0x0${whole.replaceAll('_', '')}${fraction}`));
    value = (sign === '-' ? -1 : 1) * mantissa * 2 ** (Number(power) - 4 * fraction.length);
  }
  return Number.isFinite(value) ? value : undefined;
}

/** Digits without trailing zeros; the decimal point stands `point` places after their start. */
interface Decimal {
  digits: string;
  point: number;
}

/** As `strconv.FormatFloat`, with `v` for `%v`. With no precision, as few digits as say the value. */
export function formatFloat(
  value: number,
  format: 'e' | 'f' | 'g' | 'v',
  precision?: number,
): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? '+Inf' : '-Inf';
  const sign = value < 0 || Object.is(value, -0) ? '-' : '';
  let decimal = precision === undefined ? shortest(Math.abs(value)) : exact(Math.abs(value));
  if (precision !== undefined) {
    const keep = { e: precision + 1, f: decimal.point + precision }[format as string];
    decimal = rounded(decimal, keep ?? Math.max(precision, 1));
  }
  const { length } = decimal.digits;
  if (format === 'e') return sign + scientific(decimal, precision ?? Math.max(length - 1, 0));
  if (format === 'f')
    return sign + fixed(decimal, precision ?? Math.max(length - decimal.point, 0));
  let threshold = precision === undefined ? 6 : Math.max(precision, 1);
  if (precision !== undefined && threshold > length && length >= decimal.point) threshold = length;
  const exponent = decimal.point - 1;
  if (length > 0 && (exponent < -4 || exponent >= threshold))
    return sign + scientific(decimal, length - 1);
  return sign + fixed(decimal, Math.max(length - decimal.point, 0));
}

/** The formats with a power of two: `0x1.8p+00`, and `6755399441055744p-52`. */
export function formatBinaryFloat(value: number, format: 'x' | 'b', precision?: number): string {
  if (!Number.isFinite(value)) return formatFloat(value, 'v');
  const [bits = 0n] = new BigUint64Array(new Float64Array([value]).buffer);
  const sign = bits >> 63n ? '-' : '';
  const biased = Number((bits >> 52n) & 0x7ffn);
  const mantissa = BigInt.asUintN(52, bits) | (biased ? 1n << 52n : 0n);
  const power = Math.max(biased, 1) - 1075;
  const signed = (exponent: number, width: number) =>
    (exponent < 0 ? 'p-' : 'p+') + String(Math.abs(exponent)).padStart(width, '0');
  if (format === 'b') return sign + mantissa + signed(power, 1);

  const { length } = mantissa.toString(2);
  const places = Math.min(precision ?? 13, 13);
  const scaled = Number(mantissa) / 2 ** (length - 1 - 4 * places);
  const whole = scaled % 2 === 0.5 ? Math.floor(scaled) : Math.round(scaled);
  const carries = whole === 2 * 16 ** places;
  const digits = (carries ? whole / 2 : whole).toString(16);
  const fraction =
    precision === undefined
      ? digits.slice(1).replace(/0+$/, '')
      : digits.slice(1).padEnd(precision, '0');
  const exponent = mantissa === 0n ? 0 : power + length - 1 + Number(carries);
  return `${sign}0x${digits.charAt(0)}${fraction && `.${fraction}`}${signed(exponent, 2)}`;
}

function shortest(value: number): Decimal {
  if (value === 0) return { digits: '', point: 0 };
  const [mantissa = '', exponent] = value.toExponential().split('e');
  return { digits: mantissa.replace('.', ''), point: Number(exponent) + 1 };
}

function exact(value: number): Decimal {
  if (value === 0) return { digits: '', point: 0 };
  let places = 0;
  for (; !Number.isInteger(value); places++) value *= 2;
  spend(10 + places);
  const digits = String(BigInt(value) * 5n ** BigInt(places));
  return { digits: digits.replace(/0+$/, ''), point: digits.length - places };
}

/** Go rounds an exact half to the even digit, where `toFixed` rounds it up. */
function rounded({ digits, point }: Decimal, keep: number): Decimal {
  if (keep >= digits.length) return { digits, point };
  if (keep < 0) return { digits: '', point: 0 };
  const rest = digits.slice(keep);
  const kept = BigInt(digits.slice(0, keep));
  const result = String(kept + BigInt(rest === '5' ? kept % 2n === 1n : rest > '5'));
  if (result === '0') return { digits: '', point: 0 };
  return { digits: result.replace(/0+$/, ''), point: point + result.length - keep };
}

function scientific({ digits, point }: Decimal, places: number): string {
  const exponent = digits === '' ? 0 : point - 1;
  const fraction = places > 0 ? `.${digits.slice(1).padEnd(places, '0')}` : '';
  const power = String(Math.abs(exponent)).padStart(2, '0');
  return `${digits[0] ?? '0'}${fraction}e${exponent < 0 ? '-' : '+'}${power}`;
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '0';
  const fraction = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  return places > 0 ? `${whole}.${fraction.padEnd(places, '0')}` : whole;
}

const escapes: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '\\': '\\',
};
const letters = new Map(Object.entries(escapes).map(([letter, character]) => [character, letter]));
const unprintable = /["'\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
const notPlainAscii = /["'\\]|[^ -~]/gu;

/** As `strconv.Quote`. */
export function quote(text: string, mark = '"', asciiOnly = false): string {
  const escaped = text.replace(asciiOnly ? notPlainAscii : unprintable, (character) => {
    if (character === '"' || character === "'") return character === mark ? `\\${mark}` : character;
    const letter = letters.get(character);
    if (letter) return `\\${letter}`;
    const byte = strayByte(character);
    const code = byte ?? character.codePointAt(0) ?? 0;
    if (byte !== undefined || code < 0x80) return `\\x${hex(code, 2)}`;
    return code < 0x10000 ? `\\u${hex(code, 4)}` : `\\U${hex(code, 8)}`;
  });
  return mark + escaped + mark;
}

export const hex = (code: number, width: number): string => code.toString(16).padStart(width, '0');

/** The text of a literal in any of Go's three quotes, unless an escape in it is malformed. */
export function unquote(literal: string): string | undefined {
  const body = literal.slice(1, -1);
  if (literal.startsWith('`')) return body.replaceAll('\r', '');
  if (!body.includes('\\')) return body;
  let valid = true;
  const pattern = /\\(?:x([\da-fA-F]{2})|([0-3][0-7]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8})|([^]))/g;
  const text = body.replace(
    pattern,
    (_, ...[byte, octal, short, long, letter]: (string | undefined)[]) => {
      if (letter !== undefined) {
        const character = letter === literal[0] ? letter : escapes[letter];
        valid &&= character !== undefined;
        return character ?? '';
      }
      const code = octal ? parseInt(octal, 8) : parseInt(byte ?? short ?? long ?? '', 16);
      if (byte ?? octal) return String.fromCharCode(code < 0x80 ? code : 0xdc00 + code);
      valid &&= code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
      return valid ? String.fromCodePoint(code) : '';
    },
  );
  return valid ? fromBytes(toBytes(text)) : undefined;
}
