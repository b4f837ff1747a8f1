// Checks a document against the key table, as the strict decoding of the user's helmfile version
// would.
import { isNewerThanKnown, isWithin } from '../../../../common/src/capabilities';
import type { YamlLibrary } from '../../template';
import type { Origin } from '../../text/spans';
import type { YamlEntry, YamlMap, YamlNode } from '../../yaml';
import { optionsOf } from './lookup';
import { readBool, readFloat, readInt } from './scalars';
import type { Key, RecordShape, RemovedKey, Shape } from './shape';
import { stateShape } from './state-keys';

/** Why helmfile's strict decoding would refuse a document. */
export type SchemaFault = {
  readonly origin: Origin;
  /**
   * False for a removed key that the user's older helmfile still takes, and for an unknown one that
   * a helmfile newer than ours may have.
   */
  readonly fatal: boolean;
} & (
  | ({ readonly kind: 'unknown-key' } & MisplacedKey)
  | ({ readonly kind: 'removed-key'; readonly removed: RemovedKey } & MisplacedKey)
  | ({ readonly kind: 'newer-key'; readonly since: string } & MisplacedKey)
  | {
      readonly kind: 'wrong-type';
      readonly node: YamlNode;
      readonly expected: Shape;
      /** The nearest key above the node. */
      readonly owner: YamlEntry | undefined;
    }
);

interface MisplacedKey {
  readonly entry: YamlEntry;
  readonly parent: YamlMap;
  readonly record: RecordShape;
}

interface SchemaOptions {
  /** The user's helmfile. Without it, the newest is assumed. */
  readonly version?: string | undefined;
  /** go-yaml v2 takes no quoted word for a boolean. */
  readonly library?: YamlLibrary;
  /** Whether a text holds something that only running helmfile could tell. */
  readonly isUnknown: (text: string) => boolean;
}

interface Walk extends SchemaOptions {
  readonly faults: SchemaFault[];
}

/**
 * Checks one document of a state file against the key table. The values of enums are left to the
 * rules, since helmfile's decoder takes any string for them.
 */
export function checkSchema(document: YamlNode, options: SchemaOptions): SchemaFault[] {
  const walk: Walk = { ...options, faults: [] };
  checkNode(document, stateShape, undefined, walk);
  return walk.faults;
}

function checkNode(node: YamlNode, expected: Shape, owner: YamlEntry | undefined, walk: Walk) {
  const shape =
    expected.kind === 'either'
      ? optionsOf(expected).find((each) => fits(node, each, walk))
      : expected;
  if (!shape || !fits(node, shape, walk)) {
    if (isOpen(node, walk)) return;
    const { origin } = node;
    walk.faults.push({ kind: 'wrong-type', origin, fatal: true, node, expected, owner });
  } else if (node.kind === 'list' && shape.kind === 'list') {
    for (const item of node.items) checkNode(item, shape.item, owner, walk);
  } else if (node.kind === 'map' && shape.kind === 'map') {
    for (const entry of node.entries) checkNode(entry.value, shape.value, entry, walk);
  } else if (node.kind === 'map' && shape.kind === 'record') {
    for (const entry of node.entries) checkEntry(entry, node, shape, walk);
  }
}

function checkEntry(entry: YamlEntry, parent: YamlMap, record: RecordShape, walk: Walk) {
  const key = record.keys.get(entry.key.text);
  if (key && (!key.since || isWithin(walk.version, key))) {
    checkNode(entry.value, shapeOf(key, walk.version), entry, walk);
    return;
  }
  if (isOpen(entry.key, walk)) return;
  const place = { origin: entry.key.origin, fatal: true, entry, parent, record };
  const removed = record.removed.get(entry.key.text);
  if (key?.since) {
    walk.faults.push({ kind: 'newer-key', ...place, since: key.since });
  } else if (removed) {
    const fatal = isWithin(walk.version, { since: removed.removedIn });
    walk.faults.push({ kind: 'removed-key', ...place, fatal, removed });
  } else {
    walk.faults.push({ kind: 'unknown-key', ...place, fatal: !isNewerThanKnown(walk.version) });
  }
}

function shapeOf({ shape, formerly }: Key, version: string | undefined): Shape {
  return formerly && isWithin(version, formerly) ? formerly.shape : shape;
}

function fits(node: YamlNode, shape: Shape, { library }: Walk): boolean {
  if (shape.kind === 'any') return true;
  if (node.kind === 'list') return shape.kind === 'list';
  if (node.kind === 'map') return shape.kind === 'map' || shape.kind === 'record';
  if (shape.kind === 'bool')
    return library === 'v2' ? node.type === 'bool' : readBool(node) !== undefined;
  if (shape.kind === 'int') return readInt(node) !== undefined;
  if (shape.kind === 'float') return readFloat(node) !== undefined;
  return shape.kind === 'string';
}

/**
 * Whether a node fits any shape: a null counts as absent, and an unknown may turn out to be
 * anything.
 */
function isOpen(node: YamlNode, walk: Walk): boolean {
  return node.kind === 'scalar' && (node.type === 'null' || walk.isUnknown(node.text));
}
