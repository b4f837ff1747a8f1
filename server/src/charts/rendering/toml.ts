// TOML for Helm's functions. A library reads it. It is written here, because the text ends up in
// ConfigMaps and checksums, and so must be laid out as Go's library lays it out.
import { parse, TomlError } from 'smol-toml';
import {
  formatFloat,
  formatValue,
  Int64,
  sortedKeys,
  spend,
  TemplateError,
  type Value,
  type ValueMap,
} from '../../template';

/** With an exponent where that is shorter, or never. */
type FloatFormat = 'g' | 'f';

export function decodeToml(text: string): Value {
  spend(text.length);
  try {
    return valueOf(parse(text, { integersAsBigInt: true }));
  } catch (error) {
    if (error instanceof TomlError) throw new TemplateError('the text is not valid TOML');
    throw error;
  }
}

function valueOf(parsed: unknown): Value {
  if (typeof parsed === 'bigint') return new Int64(parsed);
  if (parsed instanceof Date) return parsed.toISOString();
  if (Array.isArray(parsed)) return parsed.map(valueOf);
  if (typeof parsed !== 'object' || parsed === null) return parsed as Value;
  return new Map(Object.entries(parsed).map(([key, item]) => [key, valueOf(item)]));
}

export function encodeToml(root: Value, floats: FloatFormat): string {
  if (!(root instanceof Map)) return inline(root, floats);
  const lines: string[] = [];
  const table = (map: ValueMap, path: string[]) => {
    spend(10 * (map.size + path.length));
    const margin = '  '.repeat(path.length);
    for (const [key, value] of entriesOf(map)) {
      const inner = [...path, keyText(key)];
      if (!isTable(value)) {
        lines.push(`${margin}${keyText(key)} = ${inline(value, floats)}`);
        continue;
      }
      const isList = Array.isArray(value);
      for (const item of [value].flat() as ValueMap[]) {
        if (lines.length > 0 && (isList || path.length === 0)) lines.push('');
        lines.push(margin + (isList ? `[[${inner.join('.')}]]` : `[${inner.join('.')}]`));
        table(item, inner);
      }
    }
  };
  table(root, []);
  return lines.map((line) => `${line}\n`).join('');
}

/** Nulls are left out, and tables come last. */
function entriesOf(map: ValueMap): [string, Value][] {
  const entries = sortedKeys(map).map((key): [string, Value] => [key, map.get(key) ?? null]);
  return entries
    .filter(([, value]) => value !== null)
    .sort(([, a], [, b]) => Number(isTable(a)) - Number(isTable(b)));
}

function isTable(value: Value): boolean {
  return (
    [value].flat().every((item) => item instanceof Map) &&
    !(Array.isArray(value) && value.length === 0)
  );
}

function inline(value: Value, floats: FloatFormat): string {
  spend(2);
  if (value === null) throw new TemplateError('toml: cannot encode array with nil element');
  if (Array.isArray(value)) return `[${value.map((item) => inline(item, floats)).join(', ')}]`;
  if (value instanceof Map)
    return `{${entriesOf(value)
      .map(([key, item]) => `${keyText(key)} = ${inline(item, floats)}`)
      .join(', ')}}`;
  if (typeof value === 'string') return quoted(value);
  if (typeof value !== 'number') return formatValue(value);
  const text = formatFloat(value, floats);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

function quoted(text: string): string {
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}

function keyText(key: string): string {
  return /^[\w-]+$/.test(key) ? key : quoted(key);
}
