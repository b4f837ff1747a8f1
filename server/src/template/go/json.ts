// Encodes and decodes JSON as Go's `encoding/json` does.
import { descend, spend } from '../budget';
import { TemplateError } from '../faults';
import { Unknown, unknownInText, unknownOfText } from '../unknown';
import {
  GoObject,
  isNilList,
  NilMap,
  OpenMap,
  sortedKeys,
  type Value,
  type ValueMap,
} from '../values';
import { formatScalar } from './format';
import { hex } from './strconv';

interface Style {
  /** `<`, `>` and `&` stay as they are. */
  readonly raw?: boolean;
  readonly pretty?: boolean;
}

export function encodeJson(value: Value, style: Style = {}, depth = 0): string {
  descend(depth);
  if (value === null || value instanceof NilMap || (Array.isArray(value) && isNilList(value)))
    return 'null';
  if (typeof value === 'string') return stringText(value, style);
  if (value instanceof Unknown) return `"${value.placeholder()}"`;
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) throw new TemplateError('JSON cannot hold this number');
    return Object.is(value, -0) ? '-0' : String(value);
  }
  const inner = (item: Value | undefined) => encodeJson(item ?? null, style, depth + 1);
  const member = (key: string, item?: Value) =>
    `${stringText(key, style)}:${style.pretty ? ' ' : ''}${inner(item)}`;
  const wrap = (open: string, items: string[], close: string) => {
    if (!style.pretty || items.length === 0) return open + items.join(',') + close;
    const margin = `\n${'  '.repeat(depth)}`;
    return `${open}${margin}  ${items.join(`,${margin}  `)}${margin}${close}`;
  };
  if (Array.isArray(value)) return wrap('[', value.map(inner), ']');
  if (value instanceof Map) {
    const members = sortedKeys(value).map((key) => member(key, value.get(key)));
    if (value instanceof OpenMap) members.push(member(value.unknown.placeholder(), value.unknown));
    return wrap('{', members, '}');
  }
  if (!(value instanceof GoObject)) return formatScalar(value);
  if (value.kind === 'complex128') throw new TemplateError('JSON cannot hold a complex number');
  const encoded = value.encoded();
  if (encoded !== undefined) return inner(encoded);
  const fields = [...value.fields].map(([name, item]) => member(name, item));
  return wrap('{', fields, '}');
}

function stringText(text: string, { raw }: Style): string {
  spend(text.length / 16);
  const quoted = JSON.stringify(text).replace(/\\\\|\\ud[89a-f]../g, (escape) =>
    escape === '\\\\' ? escape : '\\ufffd',
  );
  return quoted.replace(
    raw ? /[\u2028\u2029]/g : /[<>&\u2028\u2029]/g,
    (character) => `\\u${hex(character.charCodeAt(0), 4)}`,
  );
}

export function decodeJson(text: string): Value {
  spend(text.length / 4);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    const unknown = unknownInText(text);
    if (unknown) return unknown;
    throw new TemplateError('the text is not valid JSON');
  }
  return valueOf(parsed, 0);
}

function valueOf(parsed: unknown, depth: number): Value {
  descend(depth);
  if (typeof parsed === 'string')
    return unknownOfText(parsed) ?? parsed.replace(/\p{Cs}/gu, '\ufffd');
  if (parsed === Infinity || parsed === -Infinity)
    throw new TemplateError('the text has a number that is too large');
  if (Array.isArray(parsed)) return parsed.map((item) => valueOf(item, depth + 1));
  if (typeof parsed !== 'object' || parsed === null) return parsed as Value;
  const map: ValueMap = new Map();
  let unknown: Unknown | undefined;
  for (const [key, item] of Object.entries(parsed)) {
    const value = valueOf(item, depth + 1);
    const unknownKey = unknownInText(key);
    if (unknownKey) unknown ??= unknownKey;
    else map.set(key, value);
  }
  return unknown ? new OpenMap(unknown, map) : map;
}
