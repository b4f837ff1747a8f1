// Prints values as Go's `%v` and `fmt.Sprint` do.
import { descend, spend } from '../budget';
import { Unknown } from '../unknown';
import { GoObject, Int64, OpenMap, sortedKeys, type Value } from '../values';
import { formatFloat } from './strconv';

/** As Go prints it with `%v`. */
export function formatValue(value: Value): string {
  return typeof value === 'string' ? value : formatWith(value, formatScalar);
}

export type Scalar = null | boolean | string | bigint | number | Int64;

export function formatScalar(value: Scalar): string {
  if (value === null) return '<nil>';
  if (typeof value === 'number') return formatFloat(value, 'v');
  return String(value instanceof Int64 ? value.value : value);
}

/** Go's brackets around lists, maps and structs, with each scalar in them printed by `scalar`. */
export function formatWith(value: Value, scalar: (value: Scalar) => string, depth = 0): string {
  if (typeof value === 'string' && depth > 0) spend(value.length / 16);
  if (typeof value !== 'object' || value === null || value instanceof Int64) return scalar(value);
  if (value instanceof Unknown) return value.placeholder();
  const inner = (item: Value | undefined) => {
    descend(depth);
    return item == null ? '<nil>' : formatWith(item, scalar, depth + 1);
  };
  if (Array.isArray(value)) return `[${value.map(inner).join(' ')}]`;
  if (value instanceof GoObject) {
    const text = value.text();
    return text === undefined
      ? `{${[...value.fields.values()].map(inner).join(' ')}}`
      : scalar(text);
  }
  const entries = sortedKeys(value).map((key) => `${scalar(key)}:${inner(value.get(key))}`);
  if (value instanceof OpenMap) entries.push(value.unknown.placeholder());
  return `map[${entries.join(' ')}]`;
}

/** As `fmt.Sprint`: a space parts two operands when neither is a string. */
export function formatAll(values: readonly Value[]): string {
  const isText = (value: Value | undefined) =>
    typeof value === 'string' || value instanceof Unknown;
  return values.reduce<string>((text, value, index) => {
    const parted = index > 0 && !isText(value) && !isText(values[index - 1]);
    return text + (parted ? ' ' : '') + formatValue(value);
  }, '');
}
