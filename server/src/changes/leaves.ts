// Takes trees of values apart into their leaves, so that two trees can be compared key by key.
import type { Difference } from '../../../common/src/changes-protocol';
import { unknownText } from '../../../common/src/protocol';
import { maskText, secretReference } from '../../../common/src/secrets';
import { entriesOf, entryAt } from '../charts';
import { isMasked, maskableEntry, type MaskableValue } from '../features/documents/secrets';
import { isContainer, placeOf } from '../state';
import type { KeyPath } from '../state/schema';
import {
  formatValue,
  OpenMap,
  replacePlaceholders,
  Unknown,
  UnknownEntry,
  unknownInText,
  type Value,
  type ValueMap,
} from '../template';
import { boolWords, type YamlNode } from '../yaml';

export interface Leaf {
  readonly path: KeyPath;
  /** Equal on both sides where the leaf is the same, apart from what its unknowns come to. */
  readonly identity: string;
  readonly shown: string;
  readonly isMasked: boolean;
  readonly unknowns: readonly Unknown[];
  /** Set for a value of a `secrets` file, whose identity is its ciphertext. */
  readonly isEncrypted?: boolean;
}

export interface LeafPair {
  readonly path: KeyPath;
  readonly before: Leaf | undefined;
  readonly after: Leaf | undefined;
  /** False where an unknown may make the two the same after all. */
  readonly isCertain: boolean;
}

/** A template can make a map hold itself. */
const deepest = 60;

/** `layers` are those that were merged into the values. An unknown may leave a lower one in force. */
export function leavesOf(values: Value, layers: readonly ValueMap[] = []): Leaf[] {
  const leaves: Leaf[] = [];
  const visit = (owner: MaskableValue, path: KeyPath, above: Value[], node?: YamlNode): void => {
    const { value } = owner;
    if (!isContainer(value) || entriesOf(value).length === 0 || value instanceof OpenMap)
      leaves.push(leafOf(owner, path, layers, node));
    if (!isContainer(value) || above.includes(value) || path.length > deepest) return;
    for (const [key, item] of entriesOf(value)) {
      const step = typeof key === 'string' ? replacePlaceholders(key) : key;
      const entry = maskableEntry(owner, value, key, item);
      visit(entry, [...path, step], [...above, value], placeOf(value, key)?.node);
    }
  };
  visit({ value: values, sensitive: false }, [], []);
  return leaves.filter(({ path, identity }) => path.length > 0 || identity !== '{}');
}

function leafOf(
  owner: MaskableValue,
  path: KeyPath,
  layers: readonly ValueMap[],
  node: YamlNode | undefined,
): Leaf {
  const { value } = owner;
  const unknowns = unknownsIn(value);
  if (!(value instanceof Unknown)) {
    const shown = value instanceof OpenMap ? unknownText : scalarText(value);
    const isHidden = isMasked(owner) && !isContainer(value);
    return { path, identity: shown, shown, isMasked: isHidden, unknowns };
  }
  const written = node ? writtenText(node) : '';
  const below = layers
    .map((layer) => entryAt(layer, path))
    .filter(
      (lower) => lower instanceof Map || (value instanceof UnknownEntry && lower !== undefined),
    )
    .map((lower) => identityOf(lower ?? null));
  const isEncrypted = value.kind === 'encrypted-value' && written.includes('ENC[');
  return {
    path,
    identity: [unknownText, replacePlaceholders(written), ...below].join(' '),
    shown:
      node?.kind === 'scalar' && secretReference.test(node.text)
        ? scalarText(node.text)
        : unknownText,
    isMasked: isEncrypted,
    unknowns: [value, ...unknownsIn(written)],
    isEncrypted,
  };
}

/** On one line. A text is quoted where it could be taken for something else. */
function scalarText(value: Value): string {
  if (isContainer(value)) return Array.isArray(value) ? '[]' : '{}';
  if (typeof value !== 'string')
    return value === null || typeof value === 'number' ? String(value) : formatValue(value);
  const text = replacePlaceholders(value);
  const isPlain = /^[a-z/][\w./:@+-]*$/i.test(text) && !/^(true|false|null)$/.test(text);
  return isPlain || text === unknownText ? text : JSON.stringify(text);
}

/** The unknowns of a value itself, and not those of what it holds. */
export function unknownsIn(value: Value): Unknown[] {
  if (value instanceof Unknown) return [value];
  if (value instanceof OpenMap) return [value.unknown];
  const found: Unknown[] = [];
  if (typeof value === 'string' && unknownInText(value))
    replacePlaceholders(value, (unknown) => String(found.push(unknown)));
  return found;
}

/** A text that is equal for equal values, whatever the order of their keys. */
export function identityOf(value: Value): string {
  return leavesOf(value)
    .map(({ path, identity }) => `${JSON.stringify(path)} ${identity}`)
    .sort()
    .join('\n');
}

/** A node as it is written, whatever conditions it stands under, and read as Kubernetes reads YAML. */
export function valueOfNode(node: YamlNode): Value {
  if (node.kind === 'list') return node.items.map(valueOfNode);
  if (node.kind === 'map')
    return new Map(node.entries.map(({ key, value }) => [key.text, valueOfNode(value)]));
  return (node.style === 'plain' ? boolWords.get(node.text) : undefined) ?? node.value;
}

/** A node without its comments and its layout. Placeholders stay. */
export function writtenText(node: YamlNode): string {
  if (node.kind === 'scalar') return node.type === 'str' ? JSON.stringify(node.text) : node.text;
  if (node.kind === 'list') return `[${node.items.map(writtenText).join(', ')}]`;
  const entries = node.entries.map(({ key, value }) => `${key.text}: ${writtenText(value)}`);
  return `{${entries.sort().join(', ')}}`;
}

export function differingLeaves(before: readonly Leaf[], after: readonly Leaf[]): LeafPair[] {
  const [old, next] = [byPath(before), byPath(after)];
  // A key that one side lacks may be in an unknown that stands above it.
  const isKnown = (leaves: Map<string, Leaf>, path: KeyPath) => {
    const own = leaves.get(JSON.stringify(path));
    if (own) return own.isEncrypted === true || own.unknowns.length === 0;
    return path.every((_, end) => !leaves.get(JSON.stringify(path.slice(0, end)))?.unknowns.length);
  };
  return [...new Map([...next, ...old])].flatMap(([key, { path }]) => {
    const pair = { path, before: old.get(key), after: next.get(key) };
    if (pair.before?.identity === pair.after?.identity) return [];
    return { ...pair, isCertain: isKnown(old, path) && isKnown(next, path) };
  });
}

function byPath(leaves: readonly Leaf[]): Map<string, Leaf> {
  return new Map(leaves.map((leaf) => [JSON.stringify(leaf.path), leaf]));
}

/** What is a secret on one side is masked on both. */
export function differenceOf({ path, before, after }: LeafPair, isSecret = false): Difference {
  const masks = isSecret || before?.isMasked || after?.isMasked;
  const show = (leaf: Leaf | undefined) => leaf && (masks ? maskText : leaf.shown);
  return { key: pathText(path), before: show(before), after: show(after) };
}

/** As `--set` writes it: `a.b[0].c`. */
export function pathText(path: KeyPath): string {
  const steps = path.map((step) =>
    typeof step === 'number' ? `[${step}]` : `.${step.replaceAll('.', '\\.')}`,
  );
  return steps.join('').replace(/^\./, '') || '.';
}
