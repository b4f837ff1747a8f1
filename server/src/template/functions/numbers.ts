// Sprig's arithmetic, its conversions to numbers, and its ranges of integers.
import { spend } from '../budget';
import { checkLimit, TemplateError } from '../faults';
import { formatValue } from '../go/format';
import { parseFloat64, parseInteger } from '../go/strconv';
import { Int64, integerOf, maxInt, typedList, type Value } from '../values';
import { computes, type Functions } from './definition';

const max = computes(
  'number:any more:any... -> int64',
  'Gives the largest integer.',
  (first, more) => fold([first, ...more], (a, b) => (a > b ? a : b)),
);

export const numberFunctions: Functions = {
  int: computes(
    'value:any -> int',
    'Converts to an integer; what cannot be converted gives 0.',
    toInteger,
  ),
  int64: computes(
    'value:any -> int64',
    'Converts to a 64-bit integer; what cannot be converted gives 0.',
    (value) => new Int64(toInteger(value)),
  ),
  float64: computes(
    'value:any -> float',
    'Converts to a float; what cannot be converted gives 0.',
    toFloat,
  ),
  atoi: computes(
    'text:string -> int',
    'Reads a decimal integer; anything else gives 0.',
    (text) => {
      const value = parseInteger(text, 10) ?? 0n;
      return fits(value) ? value : value > 0n ? maxInt : -maxInt - 1n;
    },
  ),
  toDecimal: computes(
    'octal:any -> int64',
    'Reads an octal number, such as a file mode.',
    (octal) => {
      const value = parseInteger(formatValue(octal), 8) ?? 0n;
      return new Int64(fits(value) ? value : 0n);
    },
  ),
  add: computes('numbers:any... -> int64', 'Adds integers.', (numbers) =>
    fold([0n, ...numbers], (a, b) => a + b),
  ),
  add1: computes('number:any -> int64', 'Adds one to an integer.', (number) =>
    fold([number, 1n], (a, b) => a + b),
  ),
  sub: computes('a:any b:any -> int64', 'Subtracts the integer B from A.', (a, b) =>
    fold([a, b], (x, y) => x - y),
  ),
  mul: computes('number:any more:any... -> int64', 'Multiplies integers.', (first, more) =>
    fold([first, ...more], (a, b) => a * b),
  ),
  div: computes('a:any b:any -> int64', 'Divides the integer A by B, dropping the rest.', (a, b) =>
    fold([a, b], (x, y) => x / divisor(y)),
  ),
  mod: computes('a:any b:any -> int64', 'Gives the rest of dividing A by B.', (a, b) =>
    fold([a, b], (x, y) => x % divisor(y)),
  ),
  max,
  biggest: max,
  min: computes('number:any more:any... -> int64', 'Gives the smallest integer.', (first, more) =>
    fold([first, ...more], (a, b) => (a < b ? a : b)),
  ),
  addf: computes('numbers:any... -> float', 'Adds floats, as decimals.', (numbers) =>
    foldDecimals([0, ...numbers], sum),
  ),
  add1f: computes('number:any -> float', 'Adds one to a float.', (number) =>
    foldDecimals([number, 1], sum),
  ),
  subf: computes(
    'number:any more:any... -> float',
    'Subtracts floats from the first, as decimals.',
    (first, more) =>
      foldDecimals([first, ...more], (a, [digits, exponent]) => sum(a, [-digits, exponent])),
  ),
  mulf: computes(
    'number:any more:any... -> float',
    'Multiplies floats, as decimals.',
    (first, more) => foldDecimals([first, ...more], (a, b) => [a[0] * b[0], a[1] + b[1]]),
  ),
  divf: computes(
    'number:any more:any... -> float',
    'Divides the first float by the others, to 16 places.',
    (first, more) => foldDecimals([first, ...more], quotient),
  ),
  maxf: computes('number:any more:any... -> float', 'Gives the largest float.', (first, more) =>
    more.reduce<number>((a, b) => Math.max(a, toFloat(b)), toFloat(first)),
  ),
  minf: computes('number:any more:any... -> float', 'Gives the smallest float.', (first, more) =>
    more.reduce<number>((a, b) => Math.min(a, toFloat(b)), toFloat(first)),
  ),
  floor: computes('number:any -> float', 'Rounds down.', (number) => Math.floor(toFloat(number))),
  ceil: computes('number:any -> float', 'Rounds up.', (number) => Math.ceil(toFloat(number))),
  round: computes(
    'number:any places:int threshold:float... -> float',
    'Rounds to a number of places; up from THRESHOLD, which is 0.5 by default.',
    (number, places, [threshold = 0.5]) => {
      const scale = Number(`1e${places}`);
      const scaled = scale * toFloat(number);
      return (scaled % 1 >= threshold ? Math.ceil(scaled) : Math.floor(scaled)) / scale;
    },
  ),
  until: computes(
    'count:int -> list',
    'Lists the integers from 0 up to, but without, COUNT.',
    (count) => integers(0, count, count < 0 ? -1 : 1),
  ),
  untilStep: computes(
    'start:int stop:int step:int -> list',
    'Lists the integers from START up to, but without, STOP.',
    integers,
  ),
  seq: computes(
    'bounds:int... -> string',
    'Counts as the `seq` program does: to LAST, from FIRST to LAST, or by FIRST STEP LAST.',
    (bounds) => {
      const [first = 1, last] = bounds.length === 1 ? [1, bounds[0]] : [bounds[0], bounds.at(-1)];
      if (last === undefined || bounds.length > 3) return '';
      const direction = last < first ? -1 : 1;
      return integers(first, last + direction, bounds.length === 3 ? (bounds[1] ?? 0) : direction)
        .map(formatValue)
        .join(' ');
    },
  ),
};

const fits = (value: bigint) => BigInt.asIntN(64, value) === value;

export function toInteger(value: Value): bigint {
  if (typeof value === 'string') {
    const parsed = parseInteger(value.replace(/\.0+$/, ''), 0) ?? 0n;
    return fits(parsed) ? parsed : 0n;
  }
  if (typeof value === 'number')
    return Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : -maxInt - 1n;
  return BigInt.asIntN(64, integerOf(value) ?? (value === true ? 1n : 0n));
}

function toFloat(value: Value): number {
  if (typeof value === 'string') return parseFloat64(value) ?? 0;
  return typeof value === 'number' ? value : Number(integerOf(value) ?? value === true);
}

function fold(values: Value[], combine: (a: bigint, b: bigint) => bigint): Int64 {
  return new Int64(values.map(toInteger).reduce((a, b) => BigInt.asIntN(64, combine(a, b))));
}

function divisor(value: bigint): bigint {
  if (value === 0n) throw new TemplateError('it divides by zero');
  return value;
}

/** Sprig does its float arithmetic in decimal, so that `addf 0.1 0.2` is 0.3. */
type Decimal = readonly [digits: bigint, exponent: number];

function foldDecimals(values: Value[], combine: (a: Decimal, b: Decimal) => Decimal): number {
  spend(5 * values.length ** 2);
  const decimals = values.map(toFloat).map((value): Decimal => {
    if (!Number.isFinite(value)) throw new TemplateError('it needs finite numbers');
    const [mantissa = '', exponent] = value.toExponential().split('e');
    const [whole = '', fraction = ''] = mantissa.split('.');
    return [BigInt(whole + fraction), Number(exponent) - fraction.length];
  });
  const [digits, exponent] = decimals.reduce(combine);
  return Number(`${digits}e${exponent}`);
}

const shifted = (digits: bigint, places: number) => digits * 10n ** BigInt(Math.max(places, 0));

function sum(a: Decimal, b: Decimal): Decimal {
  return [shifted(a[0], a[1] - b[1]) + shifted(b[0], b[1] - a[1]), Math.min(a[1], b[1])];
}

function quotient(a: Decimal, b: Decimal): Decimal {
  const places = a[1] - b[1] + 16;
  const twice = (2n * shifted(a[0], places)) / shifted(divisor(b[0]), -places);
  return [(twice + (twice < 0n ? -1n : 1n)) / 2n, -16];
}

function integers(start: number, stop: number, step: number): Value[] {
  const length = step === 0 ? 0 : Math.max(Math.ceil((stop - start) / step), 0);
  checkLimit('list', length);
  spend(length);
  return typedList(
    '[]int',
    Array.from({ length }, (_, index) => BigInt(start + index * step)),
  );
}
