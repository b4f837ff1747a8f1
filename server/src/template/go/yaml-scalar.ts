// Decides whether an unquoted YAML scalar is a string, a number, a boolean, a time or null.
import { maxInt, type Value } from '../values';
import { parseFloat64, parseInteger } from './strconv';
import { parseTimestamp } from './time';

const specialWords = new Map<string, Value>([
  ...spellings(true, 'true', 'True', 'TRUE'),
  ...spellings(false, 'false', 'False', 'FALSE'),
  ...spellings(null, '', '~', 'null', 'Null', 'NULL'),
  ...spellings(NaN, '.nan', '.NaN', '.NAN'),
  ...spellings(Infinity, '.inf', '.Inf', '.INF', '+.inf', '+.Inf', '+.INF'),
  ...spellings(-Infinity, '-.inf', '-.Inf', '-.INF'),
]);

/** The value that Go's YAML library makes of a plain scalar, where no type is asked for. */
export function resolveScalar(text: string): Value {
  const word = text.length <= 5 ? specialWords.get(text) : undefined;
  if (word !== undefined) return word;
  if (!'0123456789+-.'.includes(text.charAt(0))) return text;
  if (text.startsWith('.')) return parseFloat64(text) ?? text;
  const time = parseTimestamp(text);
  if (time) return time;
  const plain = text.replaceAll('_', '');
  const integer = parseInteger(plain, 0);
  const highest = plain.startsWith('+') ? maxInt : 2n ** 64n - 1n;
  if (integer !== undefined && integer >= -maxInt - 1n && integer <= highest) return integer;
  return (
    (/^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/.test(plain)
      ? parseFloat64(plain)
      : undefined) ?? text
  );
}

function spellings(value: Value, ...words: string[]): [string, Value][] {
  return words.map((word) => [word, value]);
}
