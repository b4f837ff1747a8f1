// Writes YAML as Go's library does for helmfile: two spaces, sorted keys, no folding.
import { descend, spend } from '../budget';
import { checkLimit, TemplateError } from '../faults';
import type { YamlLibrary } from '../host';
import { Unknown } from '../unknown';
import { GoObject, OpenMap, type Value, type ValueMap } from '../values';
import { byteLength, hasStrayBytes, toBytes } from './bytes';
import { formatScalar } from './format';
import { hex } from './strconv';
import { Time } from './time';
import { resolveScalar } from './yaml-scalar';

/** The entry that a stretch of output belongs to. */
export interface EncodedEntry {
  readonly container: ValueMap | Value[];
  readonly key: string | number;
}

/** Gets the output in order. `value` is set where the text is a scalar's; else it is a key or a dash. */
type Listener = (text: string, entry: EncodedEntry | undefined, value?: Value) => void;

/** Where the libraries differ, this follows them in lists and tabs, but folds no long line as v2 does. */
export function encodeYaml(root: Value, library: YamlLibrary = 'v3', listener?: Listener): string {
  let output = '';
  const write: Listener = (text, entry, value) => {
    if (text === '') return;
    output += text;
    checkLimit('string', output.length);
    listener?.(text, entry, value);
  };

  /** `lead` is what the line holds already: a key, or a dash after which a collection may go on. */
  const node = (
    value: Value,
    depth: number,
    lead: 'nothing' | 'key' | 'dash',
    entry?: EncodedEntry,
  ) => {
    descend(depth);
    const margin = '  '.repeat(depth);
    const collection = collectionOf(value);
    if (!collection) {
      if (lead !== 'nothing') write(' ', entry);
      write(scalarText(value, depth === 0 ? '  ' : margin, library), entry, value);
      return write('\n', entry);
    }
    let start = { nothing: '', key: `\n${margin}`, dash: ' ' }[lead];
    for (const [key, item] of entriesOf(collection)) {
      const own = { container: collection, key };
      write(start, own);
      start = margin;
      const text = typeof key === 'number' ? '-' : stringText(key, `${margin}  `, library);
      const isLong = typeof key === 'string' && (byteLength(key) > 128 || lineBreak.test(key));
      write(isLong ? `? ${text}\n${margin}` : text, own);
      if (typeof key === 'string') write(':', own);
      const lead = typeof key === 'number' || isLong ? 'dash' : 'key';
      const isLevel = library !== 'v3' && lead === 'key' && Array.isArray(item);
      node(item, isLevel ? depth : depth + 1, lead, own);
    }
  };
  node(root, 0, 'nothing');
  return output;
}

/** A struct's fields keep their order. */
class Fields extends Map<string, Value> {}

function collectionOf(value: Value): ValueMap | Value[] | undefined {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (value instanceof Map) return value.size > 0 ? value : undefined;
  if (!(value instanceof GoObject) || value.fields.size === 0) return undefined;
  return new Fields([...value.fields].map(([name, item]) => [name.toLowerCase(), item]));
}

function entriesOf(collection: ValueMap | Value[]): Iterable<[string | number, Value]> {
  if (Array.isArray(collection) || collection instanceof Fields) return collection.entries();
  const entries = [...collection].sort(([a], [b]) => compareKeys(a, b));
  if (!(collection instanceof OpenMap)) return entries;
  return [...entries, [collection.unknown.placeholder(), collection.unknown]];
}

function scalarText(value: Value, margin: string, library: YamlLibrary): string {
  if (typeof value === 'string') return stringText(value, margin, library);
  if (value === null) return 'null';
  if (value instanceof Unknown) return value.placeholder();
  if (value instanceof OpenMap) return value.unknown.placeholder();
  if (Array.isArray(value)) return '[]';
  if (value instanceof Map) return '{}';
  if (value instanceof Time) return value.encoded();
  if (value instanceof GoObject) {
    if (value.kind === 'complex128') throw new TemplateError('YAML cannot hold a complex number');
    return scalarText(value.encoded() ?? new Map(), margin, library);
  }
  const text = formatScalar(value);
  return { '+Inf': '.inf', '-Inf': '-.inf', NaN: '.nan' }[text] ?? text;
}

const lineBreak = /[\n\r\x85\u2028\u2029]/;
const unprintable = /[^\t\n -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const oldWords =
  /^(?:[yYnN]|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[-+]?\d[\d_]*(?::[0-5]?\d)+(?:\.[\d_]*)?)$/;
const indicators = /^(?:[#,[\]{}&*!|>'"%@` ]|[?:-](?: |$)|---|\.\.\.)|:(?: |$)| #| $/;

/** The last line of a block scalar comes without its line break. */
function stringText(text: string, margin: string, library: YamlLibrary): string {
  spend(text.length / 16);
  // The commonest case: too long to be a word with a meaning, and free of anything special.
  if (/^[a-z][\w./-]{5,}$/i.test(text)) return text;
  if (hasStrayBytes(text)) {
    const lines =
      toBytes(text)
        .toString('base64')
        .match(/.{1,70}/g) ?? [];
    return `!!binary ${lines.length > 1 ? blockText(`${lines.join('\n')}\n`, margin) : lines.join('')}`;
  }
  if (unprintable.test(text) || /[\u2028\u2029]/.test(text)) return doubleQuoted(text);
  if (library === 'v2' && text.includes('\t')) return doubleQuoted(text);
  if (text.includes('\n'))
    return / (?:\n|$)/.test(text) ? doubleQuoted(text) : blockText(text, margin);
  if (text.includes('\t') || resolveScalar(text) !== text || oldWords.test(text))
    return doubleQuoted(text);
  return indicators.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

function blockText(text: string, margin: string): string {
  const indentHint = /^[ \n]/.test(text) ? '2' : '';
  const keeps = text === '\n' || text.endsWith('\n\n');
  const chomping = keeps ? '+' : text.endsWith('\n') ? '' : '-';
  const lines = (text.endsWith('\n') ? text.slice(0, -1) : text).split('\n');
  spend(lines.length);
  return [`|${indentHint}${chomping}`, ...lines.map((line) => line && margin + line)].join('\n');
}

const escapes = new Map(
  [...'0abtnvfre"\\NLP_'].map((letter, index) => [
    '\0\x07\b\t\n\v\f\r\x1b"\\\x85\u2028\u2029\xa0'[index],
    letter,
  ]),
);

function doubleQuoted(text: string): string {
  // After a byte-order mark at the start, the library escapes every character.
  const special = text.startsWith('\ufeff')
    ? /[^]/gu
    : /["\\\u2028\u2029]|[^ -~\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/gu;
  const escaped = text.replace(special, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code <= 0xff ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
    return `\\${escapes.get(character) ?? letter + hex(code, width).toUpperCase()}`;
  });
  return `"${escaped}"`;
}

const isLetter = (character: string) => /\p{L}/u.test(character);
const isDigit = (character: string | undefined) =>
  character !== undefined && character >= '0' && character <= '9';

/** The library's natural order, in which `a2` comes before `a10`. */
function compareKeys(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  const [left, right] = [a[index], b[index]];
  if (left === undefined || right === undefined) return a.length - b.length;
  const byCode = (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
  const [leftIsLetter, rightIsLetter] = [isLetter(left), isLetter(right)];
  if (leftIsLetter && rightIsLetter) return byCode;
  if (leftIsLetter || rightIsLetter) return leftIsLetter === isDigit(a[index - 1]) ? -1 : 1;

  let carry = '0';
  for (let back = index - 1; (left === '0' || right === '0') && isDigit(a[back]); back--) {
    if (a[back] !== '0') carry = '1';
  }
  const [first = '', second = ''] = [a, b].map((key) => /^\d{0,30}/.exec(key.slice(index))?.[0]);
  const difference =
    BigInt.asIntN(64, BigInt(carry + first)) - BigInt.asIntN(64, BigInt(carry + second));
  return Number(difference) || first.length - second.length || byCode;
}
