// Sprig's functions for regular expressions. They use RE2, which has Go's syntax and matches in
// linear time.
import { RE2JS, RE2JSSyntaxException, type Matcher } from 're2js';
import { spend } from '../budget';
import { checkLimit, TemplateError } from '../faults';
import { TextCache } from '../text-cache';
import { nilList, stringsOrNil, typedList } from '../values';
import { computes, withMustForms, type Functions } from './definition';

export const regexFunctions: Functions = {
  regexMatch: computes(
    'pattern:string text:string -> bool',
    'Tells whether the text has a match. A malformed pattern gives false.',
    (pattern, text) => typeof compiled(pattern) !== 'string' && matcherFor(pattern, text).find(),
  ),
  mustRegexMatch: computes(
    'pattern:string text:string -> bool',
    'Tells whether the text has a match.',
    (pattern, text) => matcherFor(pattern, text).find(),
  ),
  regexQuoteMeta: computes(
    'text:string -> string',
    'Escapes a text, so that as a pattern it matches itself.',
    (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&'),
  ),
  ...withMustForms({
    regexFind: computes(
      'pattern:string text:string -> string',
      'Gives the first match, or "".',
      (pattern, text) => matches(pattern, text, 1, textOf)[0] ?? '',
    ),
    regexFindAll: computes(
      'pattern:string text:string count:int -> list',
      'Lists at most COUNT matches; all of them with -1.',
      (pattern, text, count) => stringsOrNil(matches(pattern, text, count, textOf)),
    ),
    regexReplaceAll: computes(
      'pattern:string text:string replacement:string -> string',
      'Replaces every match. `${1}` in the replacement stands for a group.',
      (pattern, text, replacement) =>
        replaceAll(pattern, text, (matcher) => expand(replacement, matcher)),
    ),
    regexReplaceAllLiteral: computes(
      'pattern:string text:string replacement:string -> string',
      'Replaces every match, with no meaning for `$`.',
      (pattern, text, replacement) => replaceAll(pattern, text, () => replacement),
    ),
    regexSplit: computes(
      'pattern:string text:string count:int -> list',
      'Splits at matches into at most COUNT parts; into all with -1.',
      (pattern, text, count) => {
        const parts = split(pattern, text, count);
        return typedList('[]string', count === 0 ? nilList() : parts);
      },
    ),
  }),
};

const patterns = new TextCache<RE2JS | string>();

/** The expression, or what is wrong with it. */
function compiled(pattern: string): RE2JS | string {
  return patterns.get(pattern, () => {
    // A repeat count multiplies the size of the program, up to a thousandfold.
    spend(200 + pattern.length * (pattern.includes('{') ? 2000 : 50));
    try {
      return RE2JS.compile(pattern);
    } catch (error) {
      if (error instanceof RE2JSSyntaxException) return error.getDescription();
      throw error;
    }
  });
}

function matcherFor(pattern: string, text: string): Matcher {
  const expression = compiled(pattern);
  if (typeof expression === 'string')
    throw new TemplateError(`the pattern is malformed (${expression})`);
  spend(10 + (text.length * expression.programSize()) / 8);
  return expression.matcher(text);
}

const rangeOf = (matcher: Matcher) => [matcher.start(), matcher.end()] as const;
const textOf = (matcher: Matcher) => matcher.group() ?? '';

/** As in Go, an empty match right after another does not count. */
function matches<T>(
  pattern: string,
  text: string,
  count: number,
  read: (matcher: Matcher) => T,
): T[] {
  const matcher = matcherFor(pattern, text);
  const found: T[] = [];
  let [position, previousEnd] = [0, -1];
  while (found.length !== count && position <= text.length && matcher.find(position)) {
    // Each search may read to the end of the text before it settles on a short match.
    spend(10 + (text.length - position) / 64);
    const [start, end] = [matcher.start(), matcher.end()];
    if (end > start || start !== previousEnd) found.push(read(matcher));
    position = end > start ? end : end + ((text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1);
    previousEnd = end;
  }
  return found;
}

function replaceAll(
  pattern: string,
  text: string,
  replacement: (matcher: Matcher) => string,
): string {
  let [result, position] = ['', 0];
  matches(pattern, text, -1, (matcher) => {
    result += text.slice(position, matcher.start()) + replacement(matcher);
    checkLimit('string', result.length);
    position = matcher.end();
  });
  return result + text.slice(position);
}

function expand(replacement: string, matcher: Matcher): string {
  spend(replacement.length / 4);
  return replacement.replace(
    /\$(?:\$|\{([\p{L}\p{Nd}_]+)\}|([\p{L}\p{Nd}_]+))/gu,
    (_, braced?: string, bare?: string) => {
      const name = braced ?? bare;
      if (name === undefined) return '$';
      const groups = matcher.pattern().namedGroups();
      const group = /^(?:0|[1-9]\d*)$/.test(name)
        ? Number(name)
        : Object.hasOwn(groups, name)
          ? groups[name]
          : undefined;
      return group !== undefined && group <= matcher.groupCount()
        ? (matcher.group(group) ?? '')
        : '';
    },
  );
}

function split(pattern: string, text: string, count: number): string[] {
  const found = matches(pattern, text, count, rangeOf);
  if (pattern !== '' && text === '') return [''];
  const parts: string[] = [];
  let [position, lastStart] = [0, 0];
  for (const [start, end] of found) {
    if (count > 0 && parts.length >= count - 1) break;
    if (end !== 0) parts.push(text.slice(position, start));
    [position, lastStart] = [end, start];
  }
  return lastStart === text.length ? parts : [...parts, text.slice(position)];
}
