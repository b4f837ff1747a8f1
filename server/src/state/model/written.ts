// Reads the scalars of YAML nodes together with where they are written, and with what is unknown
// about them.
import { unknownText } from '../../../../common/src/protocol';
import { unknownInText, type Unknown } from '../../template';
import type { Origin } from '../../text/spans';
import { entryOf, type YamlEntry, type YamlNode } from '../../yaml';
import { readString } from '../schema';
import { unknownConditionOnEntry } from './marks';

/** A value, and where it is written. */
export interface Written<T> {
  /** Unknown text reads `<unknown>`. */
  readonly value: T;
  readonly origin: Origin;
  /** The node as parsed, before release templating. */
  readonly node: YamlNode;
  readonly unknown?: Unknown;
}

/** Entries by key, as parsed. A null value counts as absent and is left out. */
export type Fields = ReadonlyMap<string, YamlEntry>;

/** The effective value of a field. It has no origin where it is unset or comes from a flag. */
export interface Effective {
  /** Empty where it is unset. Unknown text reads `<unknown>`. */
  readonly value: string;
  readonly origin?: Origin | undefined;
  readonly node?: YamlNode;
  readonly unknown?: Unknown;
}

/**
 * A written string. Its origin is a getter, since that is a search in a source map and few are
 * ever asked for.
 */
export class WrittenText implements Written<string> {
  readonly value: string;
  readonly unknown: Unknown | undefined;

  /** `text` may hold placeholders. */
  constructor(
    text: string,
    readonly node: YamlNode,
  ) {
    this.unknown = unknownInText(text);
    this.value = this.unknown ? unknownText : text;
  }

  get origin(): Origin {
    return this.node.origin;
  }
}

/** A scalar's text, or a placeholder where its entry stands under an unknown condition. */
export function textOf(node: YamlNode | undefined): string | undefined {
  return (node && unknownConditionOnEntry(node)?.placeholder()) ?? readString(node);
}

export function writtenValue(entry: YamlEntry | undefined): Written<string> | undefined {
  const text = textOf(entry?.value);
  return entry && text !== undefined ? new WrittenText(text, entry.value) : undefined;
}

export function writtenKey({ key }: YamlEntry): Written<string> {
  return new WrittenText(key.text, key);
}

/** The scalars among the items of a list, as strings. Nulls are left out. */
export function writtenItems(items: readonly YamlNode[] = []): Written<string>[] {
  const written: Written<string>[] = [];
  for (const item of items) {
    const text = readString(item);
    if (text !== undefined) written.push(new WrittenText(text, item));
  }
  return written;
}

export function fieldOf(node: YamlNode, key: string): Written<string> | undefined {
  return writtenValue(entryOf(node, key));
}

export function itemsOf(node: YamlNode, key: string): readonly YamlNode[] {
  const value = entryOf(node, key)?.value;
  return value?.kind === 'list' ? value.items : [];
}

export function isNull(node: YamlNode): boolean {
  return node.kind === 'scalar' && node.type === 'null';
}

export const unset: Effective = { value: '' };

/**
 * Makes the effective value of a field from a text that may hold placeholders. Without an entry,
 * the text came from a flag or is unknown.
 */
export function effective(text: string | undefined, entry?: YamlEntry): Effective {
  if (entry) return new WrittenText(text ?? '', entry.value);
  if (!text) return unset;
  const unknown = unknownInText(text);
  return unknown ? { value: unknownText, unknown } : { value: text };
}

/** A value as a template sees it: with a placeholder where it is unknown. */
export function rawText({ value, unknown }: Effective): string {
  return unknown?.placeholder() ?? value;
}
