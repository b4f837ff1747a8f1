// Writes YAML as Go's libraries do for helmfile and Helm: two spaces, and sorted keys.
import { descend } from '../budget';
import { checkLimit, TemplateError } from '../faults';
import type { YamlLibrary } from '../host';
import { Unknown } from '../unknown';
import { GoObject, isNilList, NilMap, OpenMap, type Value, type ValueMap } from '../values';
import { byteLength } from './bytes';
import { formatScalar } from './format';
import { Time } from './time';
import { lineBreak, stringText, type StringPlace } from './yaml-strings';

/** The entry that a stretch of output belongs to. */
export interface EncodedEntry {
  readonly container: ValueMap | Value[];
  readonly key: string | number;
}

/** Gets the output in order. `value` is set where the text is a scalar's; else it is a key or a dash. */
type Listener = (text: string, entry: EncodedEntry | undefined, value?: Value) => void;

/** Helm turns a value into JSON, reads that with go-yaml v2, and has that library write it. */
export type YamlWriter = YamlLibrary | 'helm';

/** Of the ways in which goccy's library differs from v3, only the indentation of lists is followed. */
export function encodeYaml(root: Value, library: YamlWriter = 'v3', listener?: Listener): string {
  const isV2 = library === 'v2' || library === 'helm';
  let output = '';
  let column = 0;
  const write: Listener = (text, entry, value) => {
    if (text === '') return;
    output += text;
    const lineEnd = text.lastIndexOf('\n');
    column = lineEnd < 0 ? column + text.length : text.length - lineEnd - 1;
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
    const plain = library === 'helm' ? throughJson(value) : value;
    const collection = collectionOf(plain);
    if (!collection) {
      if (lead !== 'nothing') write(' ', entry);
      write(scalarText(plain, { margin: margin || '  ', isV2, column }), entry, value);
      return write('\n', entry);
    }
    let start = { nothing: '', key: `\n${margin}`, dash: ' ' }[lead];
    for (const [key, item] of entriesOf(collection, isV2)) {
      const own = { container: collection, key };
      write(start, own);
      start = margin;
      const text = typeof key === 'number' ? '-' : stringText(key, { margin: `${margin}  `, isV2 });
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

/** What is left of a value, but not of its items, after it has been JSON. */
function throughJson(value: Value): Value {
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw new TemplateError('JSON cannot hold this number');
    const isWhole = Number.isInteger(value) && value > -(2 ** 63) && value < 2 ** 64;
    return isWhole ? BigInt(String(value)) : value;
  }
  if (typeof value === 'string') return value.replace(/\p{Cs}/gu, '\ufffd');
  if (value instanceof NilMap || (Array.isArray(value) && isNilList(value))) return null;
  return value instanceof GoObject ? (value.encoded() ?? new Map(value.fields)) : value;
}

/** A struct's fields keep their order. */
class Fields extends Map<string, Value> {}

function collectionOf(value: Value): ValueMap | Value[] | undefined {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (value instanceof Map) return value.size > 0 ? value : undefined;
  if (!(value instanceof GoObject) || value.fields.size === 0) return undefined;
  return new Fields([...value.fields].map(([name, item]) => [name.toLowerCase(), item]));
}

function entriesOf(
  collection: ValueMap | Value[],
  isV2: boolean,
): Iterable<[string | number, Value]> {
  if (Array.isArray(collection) || collection instanceof Fields) return collection.entries();
  const entries = [...collection].sort(([a], [b]) => compareKeys(a, b, isV2));
  if (!(collection instanceof OpenMap)) return entries;
  return [...entries, [collection.unknown.placeholder(), collection.unknown]];
}

function scalarText(value: Value, place: StringPlace): string {
  if (typeof value === 'string') return stringText(value, place);
  if (value === null) return 'null';
  if (value instanceof Unknown) return value.placeholder();
  if (value instanceof OpenMap) return value.unknown.placeholder();
  if (Array.isArray(value)) return '[]';
  if (value instanceof Map) return '{}';
  if (value instanceof Time) return value.encoded();
  if (value instanceof GoObject) {
    if (value.kind === 'complex128') throw new TemplateError('YAML cannot hold a complex number');
    return scalarText(value.encoded() ?? new Map(), place);
  }
  const text = formatScalar(value);
  return { '+Inf': '.inf', '-Inf': '-.inf', NaN: '.nan' }[text] ?? text;
}

const isLetter = (character: string) => /\p{L}/u.test(character);
const isDigit = (character: string | undefined) =>
  character !== undefined && character >= '0' && character <= '9';

/** The library's natural order, in which `a2` comes before `a10`. */
function compareKeys(a: string, b: string, isV2: boolean): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  const [left, right] = [a[index], b[index]];
  if (left === undefined || right === undefined) return a.length - b.length;
  const byCode = (a.codePointAt(index) ?? 0) - (b.codePointAt(index) ?? 0);
  const [leftIsLetter, rightIsLetter] = [isLetter(left), isLetter(right)];
  if (leftIsLetter && rightIsLetter) return byCode;
  if (leftIsLetter || rightIsLetter)
    return leftIsLetter === (!isV2 && isDigit(a[index - 1])) ? -1 : 1;

  let carry = '0';
  for (let back = index - 1; (left === '0' || right === '0') && isDigit(a[back]); back--) {
    if (a[back] !== '0') carry = '1';
  }
  const [first = '', second = ''] = [a, b].map((key) => /^\d{0,30}/.exec(key.slice(index))?.[0]);
  const difference =
    BigInt.asIntN(64, BigInt(carry + first)) - BigInt.asIntN(64, BigInt(carry + second));
  return Number(difference) || first.length - second.length || byCode;
}
