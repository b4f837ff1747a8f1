// Prints values for people to read, with secrets masked.
import { unknownText } from '../../../../common/src/protocol';
import { maskText } from '../../../../common/src/secrets';
import {
  formatValue,
  GoObject,
  replacePlaceholders,
  toYaml,
  Unknown,
  type Value,
  type ValueMap,
} from '../../template';
import { fieldsOf, isMasked, maskableEntry, type MaskableValue } from '../documents/secrets';

/** A line of YAML, with the entry that it holds unless that goes on below. */
export interface ValueLine {
  readonly text: string;
  readonly entry?: readonly [container: ValueMap | Value[], key: string | number];
}

/** Printing stops at this depth, because a template can make a map hold itself. */
const depthLimit = 30;

/**
 * Prints a value as YAML. Lines are made as they are taken, so a caller can stop early in a huge
 * value.
 */
export function* yamlLines(
  owner: MaskableValue,
  revealed = false,
  depth = 0,
): Generator<ValueLine> {
  const { value } = owner;
  const hides = (one: MaskableValue) => !revealed && isMasked(one);
  const container = containerOf(value);
  if (!container || depth > depthLimit) {
    yield { text: container ? '…' : leafText(value, hides(owner)) };
    return;
  }
  for (const [key, item] of container.entries()) {
    const entry = maskableEntry(owner, container, key, item);
    const head = typeof key === 'number' ? '-' : `${leafText(key, false)}:`;
    if (!containerOf(item)) {
      yield { text: `${head} ${leafText(item, hides(entry))}`, entry: [container, key] };
      continue;
    }
    let margin = typeof key === 'number' ? '- ' : '  ';
    if (typeof key === 'string') yield { text: head };
    for (const line of yamlLines(entry, revealed, depth + 1)) {
      yield { ...line, text: margin + line.text };
      margin = '  ';
    }
  }
}

/** The start of a value as YAML. */
export function excerpt(shown: MaskableValue, mostLines = 15): string[] {
  const { value, sensitive } = shown;
  if (sensitive || (isMasked(shown) && !containerOf(value))) return [maskText];
  if (typeof value === 'string' && value.trim().includes('\n')) {
    return cut(replacePlaceholders(value).replace(/^\n+/, '').trimEnd().split('\n'), mostLines);
  }
  const lines: string[] = [];
  for (const { text } of yamlLines(shown)) if (lines.push(text) > mostLines) break;
  return cut(lines, mostLines);
}

/** A value in a few words. A map or a list is only counted. */
export function summary(shown: MaskableValue): string {
  const { value } = shown;
  if (isMasked(shown)) return maskText;
  const container = containerOf(value);
  if (Array.isArray(container)) return `list of ${container.length}`;
  return container ? `map of ${container.size}` : shorten(leafText(value, false), 40);
}

export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/**
 * The entries of a map, a struct or a list. It is undefined for an empty one, which is printed as a
 * scalar is.
 */
function containerOf(value: Value): ValueMap | Value[] | undefined {
  if (Array.isArray(value)) return value.length > 0 ? value : undefined;
  if (value instanceof GoObject && value.text() !== undefined) return undefined;
  const fields = fieldsOf(value);
  return fields?.size ? fields : undefined;
}

function leafText(value: Value, masked: boolean): string {
  if (value instanceof Map) return '{}';
  if (Array.isArray(value)) return '[]';
  if (masked) return maskText;
  if (value instanceof Unknown) return unknownText;
  if (value instanceof GoObject) return formatValue(value);
  // Helm holds every number as a float, which Go would print as `1e+06`.
  if (Number.isSafeInteger(value)) return JSON.stringify(value);
  const yaml = toYaml(value).trimEnd();
  const isFolded = typeof value === 'string' && yaml.includes('\n');
  return replacePlaceholders(isFolded ? JSON.stringify(value) : yaml);
}

function cut(lines: string[], most: number): string[] {
  return (lines.length > most ? [...lines.slice(0, most), '…'] : lines).map((l) => shorten(l, 200));
}
