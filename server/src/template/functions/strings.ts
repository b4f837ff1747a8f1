// Sprig's functions that trim, indent, quote, split and join text.
import { spend } from '../budget';
import type { Call } from '../context/call';
import { checkLimit, TemplateError } from '../faults';
import { byteLength, byteSlice, hasStrayBytes, fromBytes, toBytes } from '../go/bytes';
import { formatValue } from '../go/format';
import { quote } from '../go/strconv';
import { insertInto, sliceOf, type Insertion } from '../output';
import { compareText, StringMap, typedList, unknownOf, type Value } from '../values';
import { computes, formats, known, reshapes, type Functions } from './definition';

export const spacePattern = /[\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/;

const trimAll = computes(
  'characters:string text:string -> string',
  'Takes any of these characters off both ends.',
  (characters, text) => {
    spend(text.length / 2);
    const [set, all] = [new Set(characters), [...text]];
    const isKept = (character: string) => !set.has(character);
    return all.slice(Math.max(all.findIndex(isKept), 0), all.findLastIndex(isKept) + 1).join('');
  },
);

export const stringFunctions: Functions = {
  hello: computes('-> string', 'Gives "Hello!".', () => 'Hello!'),
  trim: reshapes('text:string -> string', 'Takes white space off both ends.', (text, call) => {
    let [start, end] = [0, text.length];
    while (start < end && spacePattern.test(text.charAt(start))) start++;
    while (end > start && spacePattern.test(text.charAt(end - 1))) end--;
    spend(text.length - end + start);
    return cut(text, start, end, call);
  }),
  trimAll,
  trimall: trimAll,
  trimPrefix: reshapes(
    'prefix:string text:string -> string',
    'Takes a prefix off, if the text has it.',
    (prefix, text, call) =>
      unknownAtEdge(prefix, text) ??
      cut(text, text.startsWith(known(prefix)) ? prefix.length : 0, text.length, call),
  ),
  trimSuffix: reshapes(
    'suffix:string text:string -> string',
    'Takes a suffix off, if the text has it.',
    (suffix, text, call) =>
      unknownAtEdge(suffix, text) ??
      cut(text, 0, text.length - (text.endsWith(known(suffix)) ? suffix.length : 0), call),
  ),
  indent: reshapes(
    'spaces:int text:string -> string',
    'Puts spaces before every line.',
    (spaces, text, call) => indent('', spaces, text, call),
  ),
  nindent: reshapes(
    'spaces:int text:string -> string',
    'Starts a new line, then puts spaces before every line.',
    (spaces, text, call) => indent('\n', spaces, text, call),
  ),
  quote: formats(
    'values:any... -> string',
    'Puts each value in double quotes, with escapes. Nil is left out.',
    (values) => {
      return texts(values)
        .map((text) => quote(charged(text)))
        .join(' ');
    },
  ),
  squote: formats(
    'values:any... -> string',
    'Puts each value in single quotes, with no escapes. Nil is left out.',
    (values) =>
      texts(values)
        .map((text) => `'${text}'`)
        .join(' '),
  ),
  cat: formats('values:any... -> string', 'Joins values with spaces. Nil is left out.', (values) =>
    texts(values).join(' '),
  ),
  toString: formats('value:any -> string', 'Gives a value as text.', formatValue),
  toStrings: formats('list:any -> list', 'Gives each item as text. Nil is left out.', (list) =>
    typedList('[]string', textsOf(known(list))),
  ),
  join: formats(
    'separator:string list:any -> string',
    'Joins the items of a list.',
    (separator, list) => {
      const items = textsOf(list);
      const length = items.reduce((sum, item) => sum + item.length + separator.length, 0);
      checkLimit('string', length);
      return items.join(separator);
    },
  ),
  sortAlpha: computes('list:any -> list', 'Sorts the items as text.', (list) => {
    const items = Array.isArray(list) ? textsOf(list) : [formatValue(list)];
    spend(items.length * 4);
    return typedList('[]string', items.sort(compareText));
  }),
  repeat: computes('count:int text:string -> string', 'Repeats a text.', repeat),
  replace: computes(
    'old:string new:string text:string -> string',
    'Replaces every occurrence of OLD.',
    (old, replacement, text) => {
      const parts = old === '' ? ['', ...text, ''] : text.split(old);
      spend(parts.length / 2);
      if (text === '' && old === '') return replacement;
      checkLimit('string', text.length + (parts.length - 1) * (replacement.length - old.length));
      return parts.join(replacement);
    },
  ),
  contains: computes(
    'part:string text:string -> bool',
    'Tells whether the text contains PART.',
    (part, text) => text.includes(part),
  ),
  hasPrefix: computes(
    'prefix:string text:string -> bool',
    'Tells whether the text starts with PREFIX.',
    (prefix, text) => text.startsWith(prefix),
  ),
  hasSuffix: computes(
    'suffix:string text:string -> bool',
    'Tells whether the text ends with SUFFIX.',
    (suffix, text) => text.endsWith(suffix),
  ),
  trunc: computes(
    'length:int text:string -> string',
    'Keeps the first bytes, or with a negative length the last.',
    (length, text) => (length < 0 ? byteSlice(text, length) : byteSlice(text, 0, length)),
  ),
  substr: computes(
    'start:int end:int text:string -> string',
    'Gives the bytes from START up to END. A negative one means that end of the text.',
    substring,
  ),
  plural: computes(
    'one:string many:string count:int -> string',
    'Gives ONE if the count is 1, else MANY.',
    (one, many, count) => (count === 1 ? one : many),
  ),
  splitList: computes(
    'separator:string text:string -> list',
    'Splits a text into a list.',
    (separator, text) => typedList('[]string', split(separator, -1, text)),
  ),
  split: computes(
    'separator:string text:string -> map',
    'Splits a text into a map with the keys `_0`, `_1` and so on.',
    (separator, text) => numbered(split(separator, -1, text)),
  ),
  splitn: computes(
    'separator:string count:int text:string -> map',
    'Splits a text into at most COUNT parts, with the keys `_0`, `_1` and so on.',
    (separator, count, text) => numbered(split(separator, count, text)),
  ),
};

const texts = (values: Value[]) => values.filter((value) => value !== null).map(formatValue);

function textsOf(list: Value): string[] {
  const items = Array.isArray(list) ? list : [list];
  spend(items.length);
  return texts(items);
}

function charged(text: string): string {
  spend(text.length / 8);
  return hasStrayBytes(text) ? fromBytes(toBytes(text)) : text;
}

function repeat(count: number, text: string): string {
  if (count < 0) throw new TemplateError('the count is negative');
  checkLimit('string', count * text.length);
  return text === '' ? '' : text.repeat(count);
}

/**
 * The unknown in a text, if trimming the affix could cut letters or digits out of its placeholder
 * and so destroy it.
 */
function unknownAtEdge(affix: string, text: string): Value | undefined {
  return /[a-z\d]/.test(affix) ? unknownOf(text) : undefined;
}

function cut(text: string, start: number, end: number, { context }: Call): string {
  const fragment = context.fragmentOf(text);
  return fragment ? context.remember(sliceOf(fragment, start, end)) : text.slice(start, end);
}

function indent(lead: string, spaces: number, text: string, { context }: Call): string {
  const margin = repeat(spaces, ' ');
  const insertions: Insertion[] = [{ at: 0, text: lead + margin }];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
    spend(1);
    insertions.push({ at: at + 1, text: margin });
  }
  checkLimit('string', text.length + insertions.length * spaces);
  const fragment = context.fragmentOf(text);
  if (fragment && fragment.pieces.length + fragment.unknownRegions.length > 0)
    return context.remember(insertInto(fragment, insertions));
  return lead + margin + text.replaceAll('\n', `\n${margin}`);
}

function substring(start: number, end: number, text: string): string {
  const length = byteLength(text);
  const [from, to] = start < 0 ? [0, end] : [start, end < 0 || end > length ? length : end];
  if (to < from || to > length) throw new TemplateError('the positions lie outside the text');
  return byteSlice(text, from, to);
}

function split(separator: string, count: number, text: string): string[] {
  const parts = separator === '' ? [...text] : text.split(separator);
  checkLimit('list', parts.length);
  if (count === 0) return [];
  if (count < 0 || parts.length <= count) return parts;
  return [...parts.slice(0, count - 1), parts.slice(count - 1).join(separator)];
}

function numbered(parts: string[]): StringMap {
  spend(parts.length * 4);
  return new StringMap(parts.map((part, index) => [`_${index}`, part]));
}
