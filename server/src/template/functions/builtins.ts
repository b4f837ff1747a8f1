// The functions of Go's own `text/template`, such as `index`, `printf` and `eq`.
import { spend } from '../budget';
import type { Call } from '../context/call';
import { TemplateError } from '../faults';
import { byteLength, strayByte, toBytes } from '../go/bytes';
import { formatAll, formatValue } from '../go/format';
import { printf } from '../go/printf';
import { hex } from '../go/strconv';
import { escapeUrl } from '../go/url';
import { Unknown } from '../unknown';
import {
  compareText,
  deepEqual,
  describeType,
  UnknownEntry,
  GoObject,
  Int64,
  integerOf,
  kindName,
  OpenMap,
  StringMap,
  truth,
  unknownOf,
  type Value,
} from '../values';
import { computes, formats, inspects, known, type Functions } from './definition';

/** The interpreter runs `and` and `or` itself, since they may leave arguments unevaluated. */
const evaluatedLazily = (): Value => {
  throw new TemplateError('it is evaluated one argument at a time');
};

export const builtinFunctions: Functions = {
  and: inspects(
    'value:any more:any... -> any',
    'Gives the first empty argument, else the last. It looks no further than it must.',
    evaluatedLazily,
  ),
  or: inspects(
    'value:any more:any... -> any',
    'Gives the first argument that is not empty, else the last. It looks no further than it must.',
    evaluatedLazily,
  ),
  not: inspects('value:any -> bool', 'Tells whether a value is empty or false.', (value) =>
    negate(truth(value)),
  ),
  len: inspects(
    'value:any -> int',
    'Counts the items of a list or map, or the bytes of a string.',
    length,
  ),
  index: inspects(
    'collection:any keys:any... -> any',
    'Looks up keys or positions, one inside the other. A missing last key gives nil.',
    index,
  ),
  call: computes(
    'function:any arguments:any... -> any',
    'Calls a function held in a value. helmfile has no such values.',
    () => {
      throw new TemplateError('its first argument is not a function');
    },
  ),
  print: formats(
    'values:any... -> string',
    'Joins values, with a space between two that are not strings.',
    formatAll,
  ),
  println: formats(
    'values:any... -> string',
    'Joins values with spaces, and ends the line.',
    (values) => `${values.map(formatValue).join(' ')}\n`,
  ),
  printf: formats(
    'format:string values:any... -> string',
    "Formats values with Go's verbs, such as `%s`, `%d` and `%q`.",
    (format, values) => unknownOf(format) ?? printf(format, values),
  ),
  html: formats('values:any... -> string', 'Escapes text for HTML.', (values) =>
    joined(values).replace(/["'&<>\0]/g, (character) => htmlEscapes[character] ?? '\ufffd'),
  ),
  js: formats('values:any... -> string', 'Escapes text for a JavaScript string.', (values) => {
    return joined(values).replace(/[\\'"<>&=]|[^\p{L}\p{M}\p{N}\p{P}\p{S} \x7f]/gu, (character) => {
      if (strayByte(character) !== undefined) return character;
      return '\\\'"'.includes(character)
        ? `\\${character}`
        : `\\u${hex(character.codePointAt(0) ?? 0, 4).toUpperCase()}`;
    });
  }),
  urlquery: formats('values:any... -> string', "Escapes text for a URL's query.", (values) =>
    escapeUrl(joined(values), '').replaceAll('%20', '+'),
  ),
  eq: inspects(
    'value:any others:any... -> bool',
    'Tells whether the first argument equals any of the others.',
    equalsAny,
  ),
  ne: inspects('a:any b:any -> bool', 'Tells whether two values differ.', (a, b) =>
    negate(equals(a, b)),
  ),
  lt: inspects('a:any b:any -> bool', 'Tells whether A is less than B.', isLess),
  le: inspects('a:any b:any -> bool', 'Tells whether A is less than or equal to B.', isAtMost),
  gt: inspects(
    'a:any b:any -> bool',
    'Tells whether A is greater than B.',
    (a, b) => !isAtMost(a, b),
  ),
  ge: inspects(
    'a:any b:any -> bool',
    'Tells whether A is greater than or equal to B.',
    (a, b) => !isLess(a, b),
  ),
};

const htmlEscapes: Record<string, string> = {
  '"': '&#34;',
  "'": '&#39;',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
};

const joined = (values: Value[]) => formatAll(values.map((value) => value ?? '<no value>'));

export const negate = (answer: boolean | Unknown): Value =>
  answer instanceof Unknown ? answer : !answer;

function length(value: Value): Value {
  if (value instanceof OpenMap) return value.unknown;
  if (value instanceof Map) {
    spend(value.size / 8);
    return [...value.values()].find((item) => item instanceof UnknownEntry) ?? BigInt(value.size);
  }
  if (Array.isArray(value)) return BigInt(value.length);
  if (typeof known(value) === 'string') return BigInt(byteLength(value as string));
  throw new TemplateError(`${describeType(value)} has no length`);
}

function index(collection: Value, keys: Value[], call: Call): Value {
  if (collection === null) throw new TemplateError('there is nothing to look up in nil');
  let value: Value = collection;
  for (const [position, key] of keys.entries()) {
    const container: Value = known(value);
    const number = integerOf(known(key));
    if (container instanceof Map) {
      if (typeof key !== 'string')
        throw new TemplateError(`the key of a map is a string, not ${describeType(key)}`);
      const span = call.keySpan(position + 1, 0, key);
      const found = call.context.read(container, key, span);
      const isNested = found === undefined && position < keys.length - 1;
      if (isNested) return call.context.missingKey(container, key, span);
      value = found ?? (container instanceof StringMap ? '' : null);
    } else if (Array.isArray(container) || typeof container === 'string') {
      if (typeof container === 'string') spend(container.length / 16);
      if (number === undefined)
        throw new TemplateError(`a position is an integer, not ${describeType(key)}`);
      const items: ArrayLike<Value> =
        typeof container === 'string' ? toBytes(container) : container;
      const item: Value | undefined = number < 0n ? undefined : items[Number(number)];
      if (item === undefined)
        throw new TemplateError(`there is no position ${number} among ${items.length}`);
      value = typeof container === 'string' ? new Int64(BigInt(item as number), 'uint8') : item;
    } else throw new TemplateError(`there is nothing to look up in ${describeType(container)}`);
  }
  return value;
}

function equalsAny(value: Value, others: Value[]): Value {
  if (others.length === 0) throw new TemplateError('it needs a second value to compare with');
  let unknown: Unknown | undefined;
  for (const other of others) {
    const answer = equals(value, other);
    if (answer === true) return true;
    if (answer !== false) unknown ??= answer;
  }
  return unknown ?? false;
}

function equals(a: Value, b: Value): boolean | Unknown {
  const unknown = unknownOf(a) ?? unknownOf(b);
  if (unknown) return unknown;
  if (a === null || b === null) return a === b;
  if (family(a) !== family(b)) throw incomparable(a, b);
  if (typeof a !== 'object' || family(a) === 'integer')
    return (integerOf(a) ?? a) === (integerOf(b) ?? b);
  if (a instanceof GoObject && a.fields.size === 0)
    return a.kind === 'ptr' ? a === b : deepEqual(a, b);
  throw new TemplateError(`it cannot compare ${describeType(a)} with another. Use \`deepEqual\``);
}

function isLess(a: Value, b: Value): boolean {
  const [left, right] = [integerOf(known(a)) ?? a, integerOf(known(b)) ?? b];
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right) < 0;
  if (typeof left === 'bigint' && typeof right === 'bigint') return left < right;
  if (typeof left === 'number' && typeof right === 'number') return left < right;
  throw incomparable(a, b);
}

function isAtMost(a: Value, b: Value): boolean {
  return isLess(a, b) || equals(a, b) === true;
}

const family = (value: Value) => (integerOf(value) === undefined ? kindName(value) : 'integer');

function incomparable(a: Value, b: Value): TemplateError {
  return new TemplateError(`it cannot compare ${describeType(a)} with ${describeType(b)}`);
}
