// What is unknown or sensitive about single YAML nodes. Few nodes have such a mark, and the nodes
// belong to the parser, so the marks are kept in weak maps beside them. There are two ways to be
// unsure of a node. Under an unknown condition, it is written but helmfile may never see it. With
// unknown content, a map may hold more than we can see.
import {
  Unknown,
  unknownInText,
  unknownOfText,
  type SourceMap,
  type UnknownKind,
} from '../../template';
import { spanOf, type Span } from '../../text/spans';
import type { YamlEntry, YamlNode } from '../../yaml';

/** Stands for every key of a map. */
export const anyKey = '*';

const entryConditions = new WeakMap<YamlNode, Unknown>();
const itemConditions = new WeakMap<YamlNode, Unknown>();
const sensitive = new WeakSet<YamlNode>();
/** These are kept by a map's list of entries, because the aliases of the map share that list. */
const unknownContents = new WeakMap<readonly YamlEntry[], Map<string, Unknown>>();

/**
 * The unknown condition that the value of a map's entry stands under. The entry may then be absent
 * or have another value.
 */
export function unknownConditionOnEntry(value: YamlNode): Unknown | undefined {
  return entryConditions.get(value);
}

/** The unknown condition that an item of a list stands under. The item may then be absent. */
export function unknownConditionOnItem(item: YamlNode): Unknown | undefined {
  return itemConditions.get(item);
}

export function isSensitive(node: YamlNode): boolean {
  return sensitive.has(node);
}

export function markSensitive(node: YamlNode): void {
  sensitive.add(node);
}

/** Why a map may hold something under `key` that we cannot see: an unknown, or a mistake. */
export function unknownContentOf(node: YamlNode, key: string): Unknown | undefined {
  if (node.kind === 'scalar') return unknownInText(node.text);
  const byKey = node.kind === 'map' ? unknownContents.get(node.entries) : undefined;
  return byKey && (byKey.get(key) ?? byKey.get(anyKey));
}

export function hasUnknownContent(node: YamlNode): boolean {
  return node.kind === 'map'
    ? unknownContents.has(node.entries)
    : unknownContentOf(node, anyKey) !== undefined;
}

export function markUnknownContent(node: YamlNode, key: string, unknown: Unknown): void {
  if (node.kind !== 'map') return;
  const byKey = unknownContents.get(node.entries) ?? new Map<string, Unknown>();
  if (!byKey.has(key)) unknownContents.set(node.entries, byKey.set(key, unknown));
}

/** Marks the nodes of a rendered document by what its source map knows. */
export function markRendered(document: YamlNode, text: string, map: SourceMap): void {
  const hasSensitive = map.pieces.some((piece) => piece.sensitive);
  if (!hasSensitive && map.unknownRegions.length === 0 && !unknownInText(text)) return;

  // The unknown condition of an entry passes to all that the entry holds. That of an item does not:
  // its fields are certain, given that it is there at all. `given` is an offset in the nearest item
  // above.
  const visit = (node: YamlNode, given: number, unknownCondition: Unknown | undefined): void => {
    if (hasSensitive && node.kind !== 'map' && map.isSensitive(node.start, node.end)) {
      sensitive.add(node);
    }
    if (node.kind === 'list') {
      for (const item of node.items) {
        const offset = anchorOf(item, given, map);
        const own = unknownCondition ?? map.unknownConditionAt(offset, given);
        if (own) itemConditions.set(item, own);
        visit(item, offset, undefined);
      }
      markSharedTails(node.items, given, map);
    } else if (node.kind === 'map') {
      for (const { key, value } of node.entries) {
        const own =
          unknownCondition ??
          map.unknownConditionAt(key.start, given) ??
          (value.kind === 'scalar' ? unknownConditionInText(key, value, map) : undefined);
        if (own) entryConditions.set(value, own);
        const unknownKey = unknownInText(key.text);
        const unknownValue =
          own ?? (value.kind === 'scalar' ? unknownOfText(value.text) : undefined);
        if (unknownKey) markUnknownContent(node, anyKey, unknownKey);
        else if (unknownValue) markUnknownContent(node, key.text, unknownValue);
        visit(value, given, own);
      }
    }
  };
  visit(document, -1, undefined);
}

/**
 * Where each side of an unknown `if` starts an item, YAML gives the keys after its `end` to the
 * last item alone. The earlier items would get them too, so they have unknown content.
 */
function markSharedTails(items: readonly YamlNode[], given: number, map: SourceMap): void {
  let tail: Unknown | undefined;
  for (const item of map.unknownRegions.length > 0 ? items.toReversed() : []) {
    const unknownCondition = itemConditions.get(item);
    if (!unknownCondition) tail = map.unknownConditionAt(item.start, given);
    else if (tail) markUnknownContent(item, anyKey, tail);
  }
}

/** A scalar may stand under an unknown condition that its key does not, wholly or in some lines. */
function unknownConditionInText(
  key: YamlNode,
  value: YamlNode,
  map: SourceMap,
): Unknown | undefined {
  return value.start > key.start ? map.unknownConditionWithin(key.start, value.end) : undefined;
}

/**
 * The offset that decides whether an item is present. That is its first key that is not under a
 * condition of its own.
 */
function anchorOf(item: YamlNode, given: number, map: SourceMap): number {
  const keys = item.kind === 'map' ? item.entries.filter((entry) => !entry.merged) : [];
  const certain = keys.find(({ key }) => !map.unknownConditionAt(key.start, given));
  return (certain ?? keys[0])?.key.start ?? item.start;
}

const causes = {
  remote: ['external', 'the file is remote, and helmfile has not fetched it yet'],
  hidden: ['external', 'the file is outside the workspace, which Restricted Mode does not read'],
  variable: ['external', 'Restricted Mode does not read OS variables'],
  secret: ['encrypted-value', 'the value is in a file that sops encrypted'],
  otherSecret: ['partly-read-secrets', 'the value is in a secrets file'],
  unreadableSecrets: ['fetched-secret', 'the secrets file cannot be read without decrypting it'],
  hcl: ['partly-read-file', 'the value is in an HCL file'],
  reference: ['fetched-secret', 'the value is a `ref+` reference'],
  setFile: ['external', 'Helm reads the value from a file'],
  fault: ['broken-file', 'an error there must be fixed first'],
} as const satisfies Record<string, [UnknownKind, string]>;

/** Makes an unknown that comes from loading, as opposed to one from a template function. */
export function unknownAt(cause: keyof typeof causes, span: Span): Unknown {
  const [kind, reason] = causes[cause];
  return new Unknown(reason, spanOf(span), kind);
}
