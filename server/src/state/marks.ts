// What rendering and checking found out about single nodes, which their readers must know.
// Few nodes have a mark, and the nodes belong to the parser, so the marks are kept beside them.
import { unknownInText, unknownOfText, type SourceMap, type Unknown } from '../template';
import type { YamlEntry, YamlNode } from '../yaml';

/** Stands for every key of a map. */
export const anyKey = '*';

const doubts = new WeakMap<YamlNode, Unknown>();
const presences = new WeakMap<YamlNode, Unknown>();
const sensitive = new WeakSet<YamlNode>();
/** By a map's entries, which its aliases share. */
const hidings = new WeakMap<readonly YamlEntry[], Map<string, Unknown>>();

/** Why an entry's value may be another: it stands under an unknown condition. */
export function doubtOf(value: YamlNode): Unknown | undefined {
  return doubts.get(value);
}

/** Why an item may be absent from its list. */
export function presenceOf(item: YamlNode): Unknown | undefined {
  return presences.get(item);
}

export function isSensitive(node: YamlNode): boolean {
  return sensitive.has(node);
}

export function markSensitive(node: YamlNode): void {
  sensitive.add(node);
}

/** Why a map may hold something under `key` that does not show: an unknown, or a mistake. */
export function hidingOf(node: YamlNode, key: string): Unknown | undefined {
  if (node.kind === 'scalar') return unknownInText(node.text);
  const hiding = node.kind === 'map' ? hidings.get(node.entries) : undefined;
  return hiding && (hiding.get(key) ?? hiding.get(anyKey));
}

export function hasHiding(node: YamlNode): boolean {
  return node.kind === 'map' ? hidings.has(node.entries) : hidingOf(node, anyKey) !== undefined;
}

export function hide(node: YamlNode, key: string, unknown: Unknown): void {
  if (node.kind !== 'map') return;
  const hiding = hidings.get(node.entries) ?? new Map<string, Unknown>();
  if (!hiding.has(key)) hidings.set(node.entries, hiding.set(key, unknown));
}

/** Marks the nodes of a rendered document by what its source map knows. */
export function markRendered(document: YamlNode, text: string, map: SourceMap): void {
  const hasSensitive = map.pieces.some((piece) => piece.sensitive);
  if (!hasSensitive && map.maybes.length === 0 && !unknownInText(text)) return;

  // An entry's doubt passes to all that it holds. An item's does not: its fields are certain,
  // given that it is there at all. `given` is an offset in the nearest item above.
  const visit = (node: YamlNode, given: number, doubt: Unknown | undefined): void => {
    if (hasSensitive && node.kind !== 'map' && map.isSensitive(node.start, node.end)) {
      sensitive.add(node);
    }
    if (node.kind === 'list') {
      for (const item of node.items) {
        const offset = anchorOf(item, given, map);
        const presence = doubt ?? map.maybeAt(offset, given);
        if (presence) presences.set(item, presence);
        visit(item, offset, undefined);
      }
      markSharedTails(node.items, given, map);
    } else if (node.kind === 'map') {
      for (const { key, value } of node.entries) {
        const own =
          doubt ??
          map.maybeAt(key.start, given) ??
          (value.kind === 'scalar' ? doubtOfText(key, value, map) : undefined);
        if (own) doubts.set(value, own);
        const unknownKey = unknownInText(key.text);
        const hidden = own ?? (value.kind === 'scalar' ? unknownOfText(value.text) : undefined);
        if (unknownKey) hide(node, anyKey, unknownKey);
        else if (hidden) hide(node, key.text, hidden);
        visit(value, given, own);
      }
    }
  };
  visit(document, -1, undefined);
}

/** Where each side of an unknown `if` starts an item, the keys after its `end` go to the last alone. */
function markSharedTails(items: readonly YamlNode[], given: number, map: SourceMap): void {
  let tail: Unknown | undefined;
  for (const item of map.maybes.length > 0 ? items.toReversed() : []) {
    const presence = presences.get(item);
    if (!presence) tail = map.maybeAt(item.start, given);
    else if (tail) hide(item, anyKey, tail);
  }
}

/** A scalar may stand under an unknown condition that its key does not, wholly or in some lines. */
function doubtOfText(key: YamlNode, value: YamlNode, map: SourceMap): Unknown | undefined {
  return value.start > key.start ? map.maybeWithin(key.start, value.end) : undefined;
}

/** Where an item is most certain to be: its first key may be under a condition of its own. */
function anchorOf(item: YamlNode, given: number, map: SourceMap): number {
  const keys = item.kind === 'map' ? item.entries.filter((entry) => !entry.merged) : [];
  const certain = keys.find(({ key }) => !map.maybeAt(key.start, given));
  return (certain ?? keys[0])?.key.start ?? item.start;
}
