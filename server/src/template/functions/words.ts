// Sprig's functions for letter case, abbreviation and wrapping.
import { spend } from '../budget';
import { checkLimit } from '../faults';
import { byteLength, byteSlice, fromBytes, toBytes } from '../go/bytes';
import { computes, type Functions } from './definition';
import { spacePattern } from './strings';

export const wordFunctions: Functions = {
  upper: computes('text:string -> string', 'Gives the text in upper case.', upper),
  lower: computes('text:string -> string', 'Gives the text in lower case.', lower),
  title: computes(
    'text:string -> string',
    'Puts the first letter of each word in upper case.',
    (text) => {
      const isSeparator = (before: string) =>
        before < '\x80' ? /\W/.test(before) : spacePattern.test(before);
      return mapCharacters(text, (character, before) =>
        isSeparator(before) ? upper(character) : character,
      );
    },
  ),
  untitle: computes(
    'text:string -> string',
    'Puts the first letter of each word in lower case.',
    (text) => {
      return mapCharacters(text, (character, before) =>
        spacePattern.test(before) ? lower(character) : character,
      );
    },
  ),
  swapcase: computes('text:string -> string', 'Swaps upper and lower case.', (text) => {
    return mapCharacters(text, (character) =>
      /[\p{Lu}\p{Lt}]/u.test(character) ? lower(character) : upper(character),
    );
  }),
  nospace: computes('text:string -> string', 'Removes all white space.', (text) => {
    const bytes = asBytes(text);
    const kept = bytes.replace(new RegExp(spacePattern, 'g'), '');
    return kept === bytes ? text : kept;
  }),
  initials: computes('text:string -> string', 'Keeps the first letter of each word.', (text) => {
    return mapCharacters(asBytes(text), (character, before) =>
      spacePattern.test(before) && !spacePattern.test(character) ? character : '',
    );
  }),
  snakecase: computes('text:string -> string', 'Turns `FirstName` into `first_name`.', (text) =>
    joinWords(text, '_'),
  ),
  kebabcase: computes('text:string -> string', 'Turns `FirstName` into `first-name`.', (text) =>
    joinWords(text, '-'),
  ),
  camelcase: computes('text:string -> string', 'Turns `first_name` into `FirstName`.', pascalCase),
  abbrev: computes(
    'width:int text:string -> string',
    'Shortens a text to a width, ending it with `...`.',
    (width, text) => (width < 4 ? text : abbreviate(text, 0, width)),
  ),
  abbrevboth: computes(
    'offset:int width:int text:string -> string',
    'Shortens a text at both ends, keeping what follows OFFSET.',
    (offset, width, text) =>
      width < 4 || (offset > 0 && width < 7) ? text : abbreviate(text, offset, width),
  ),
  wrap: computes(
    'width:int text:string -> string',
    'Breaks lines at spaces, to fit a width.',
    (width, text) => wrap(text, width, '\n', 'keep'),
  ),
  wrapWith: computes(
    'width:int separator:string text:string -> string',
    'Breaks lines with a separator, inside long words too.',
    (width, separator, text) => wrap(text, width, separator || '\n', 'break'),
  ),
};

/** Go maps each character by itself, and never to several. */
function recase(text: string, change: (text: string) => string): string {
  return text.replace(/[\0-\x7f]+|[^]/gu, (run) => {
    spend(1);
    if (run < '\x80') return change(run);
    if (/\p{Cs}/u.test(run)) return '\ufffd';
    const changed = change(run);
    return changed.length === run.length ? changed : run === 'İ' ? 'i' : run;
  });
}

function upper(text: string): string {
  return recase(text, (run) => run.toUpperCase());
}

function lower(text: string): string {
  return recase(text, (run) => run.toLowerCase());
}

function mapCharacters(
  text: string,
  change: (character: string, before: string) => string,
): string {
  spend(text.length);
  return [...text]
    .map((character, index, all) => change(character, all[index - 1] ?? ' '))
    .join('');
}

/** Some of Sprig's helpers take each byte for a character. */
const asBytes = (text: string) => toBytes(text).toString('latin1');

function abbreviate(text: string, wanted: number, width: number): string {
  const length = byteLength(text);
  if (length <= width) return text;
  const offset = Math.min(wanted, length - (width - 3));
  if (offset <= 4) return `${byteSlice(text, 0, width - 3)}...`;
  if (width < 7) return '';
  if (offset + width - 3 < length) return `...${abbreviate(byteSlice(text, offset), 0, width - 3)}`;
  return `...${byteSlice(text, length - (width - 3))}`;
}

function wrap(
  text: string,
  wanted: number,
  separator: string,
  longWords: 'keep' | 'break',
): string {
  const [bytes, width] = [asBytes(text), Math.max(wanted, 1)];
  const lines: string[] = [];
  let offset = 0;
  while (bytes.length - offset > width) {
    spend(1);
    if (bytes[offset] === ' ') {
      offset++;
      continue;
    }
    const inside = bytes.slice(offset, offset + width + 1).lastIndexOf(' ');
    const breaks = inside < 0 && longWords === 'break';
    const end =
      inside >= 0 ? offset + inside : breaks ? offset + width : bytes.indexOf(' ', offset + width);
    if (end < 0) break;
    lines.push(bytes.slice(offset, end));
    offset = breaks ? end : end + 1;
  }
  checkLimit('string', lines.length * separator.length);
  return fromBytes(Buffer.from([...lines, bytes.slice(offset)].join(asBytes(separator)), 'latin1'));
}

const isConnector = (character: string) =>
  character === '-' || character === '_' || spacePattern.test(character);

const letterPattern = '(?:(?![\\u3400-\\u4d85\\u4e00-\\u9fcc\\u{20000}-\\u{2b81d}])\\p{L})';
const smallLetter = `(?:(?!\\p{Lu})${letterPattern})`;
const connectorPattern = `(?:[-_]|${spacePattern.source})`;
const wordKinds = {
  connector: `${connectorPattern}+`,
  punctuation: '\\p{P}+',
  // In a run of capitals, the last belongs to the word that follows: `HTTP`, `Server`.
  capital: `\\p{Lu}+(?=\\p{Lu}${letterPattern})(?!\\p{Lu}\\p{Lu})|\\p{Lu}{2,}|\\p{Lu}${smallLetter}*`,
  small: `${smallLetter}+`,
  number: '\\p{N}+',
  other: `(?:(?!${connectorPattern}|${letterPattern}|[\\p{N}\\p{P}])[^])+`,
};

function wordsOf(text: string): { kind: string; text: string }[] {
  spend(30 + text.length * 4);
  const kinds = Object.entries(wordKinds).map(([kind, pattern]) => `(?<${kind}>${pattern})`);
  return [...text.matchAll(new RegExp(kinds.join('|'), 'gu'))].map(({ 0: word, groups = {} }) => {
    return {
      kind: Object.keys(groups).find((kind) => groups[kind] !== undefined) ?? 'other',
      text: word,
    };
  });
}

/** A number stays with the word before it, unless small letters follow it: `http2`, but `http_2xx`. */
function joinWords(text: string, connector: string): string {
  const words = wordsOf(text);
  const is = (index: number, ...kinds: string[]) => kinds.includes(words[index]?.kind ?? 'end');
  const isBreak = (index: number) => is(index, 'end', 'connector', 'punctuation');
  let [result, index] = ['', 0];
  const takeRun = () => {
    while (is(index, 'small', 'number')) result += words[index++]?.text;
  };
  for (let word; (word = words[index++]);) {
    if (word.kind === 'connector') result += connector.repeat(word.text.length);
    else result += word.kind === 'capital' ? lower(word.text) : word.text;
    if (isBreak(index - 1)) continue;
    if (word.kind === 'number') takeRun();
    else if (is(index, 'number')) {
      if (is(index + 1, 'small')) result += connector;
      result += words[index++]?.text;
      takeRun();
    }
    if (!isBreak(index)) result += connector;
  }
  return result;
}

function pascalCase(text: string): string {
  spend(text.length);
  const characters = [...text];
  const first = characters.findIndex((character) => !isConnector(character));
  if (first < 0) return text + (characters.at(-1) ?? '');
  let result = characters.slice(0, first).join('');
  let held = upper(characters[first] ?? '');
  let inCapitals = /\p{Lu}/u.test(characters[first] ?? '');
  for (const character of characters.slice(first + 1)) {
    const isCapital = /\p{Lu}/u.test(character);
    if (isConnector(held) && !isConnector(character)) {
      [held, inCapitals] = [upper(character), isCapital];
      continue;
    }
    result += held;
    inCapitals &&= isCapital;
    held = inCapitals ? lower(character) : character;
  }
  return result + held;
}
