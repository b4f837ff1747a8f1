// Reads YAML as Helm does: by the rules of YAML 1.1, and then through JSON, so that every key is a
// string and every number a float.
import {
  OpenMap,
  unknownInText,
  unknownOfText,
  type Unknown,
  type Value,
  type ValueMap,
} from '../../template';
import { locateIn, parseYaml, type YamlFault, type YamlNode, type YamlScalar } from '../../yaml';

export interface HelmYaml {
  readonly documents: readonly YamlNode[];
  /** The first thing that Helm would refuse. It takes the last of repeated keys. */
  readonly fault?: YamlFault;
}

/** With `isFirstAlone`, what follows the first document is not read, and so has no faults. */
export function readYaml(text: string, file = '', isFirstAlone = true, unread?: string): HelmYaml {
  const { documents, faults } = parseYaml(text, locateIn(file), {
    library: 'v2',
    isReadOnce: true,
    unread,
  });
  const end = (isFirstAlone ? documents[1]?.start : undefined) ?? Infinity;
  const fault = faults.find(
    (one) =>
      one.kind !== 'duplicate-key' &&
      one.start < end &&
      !(one.kind === 'syntax' && one.afterDocument),
  );
  return { documents: isFirstAlone ? documents.slice(0, 1) : documents, fault };
}

export function valueOf(node: YamlNode, scalar = scalarValue): Value {
  if (node.kind === 'scalar') return scalar(node);
  if (node.kind === 'list') return node.items.map((item) => valueOf(item, scalar));
  const map: ValueMap = new Map();
  let unknown: Unknown | undefined;
  for (const { key, value } of node.entries) {
    const unknownKey = unknownInText(key.text);
    if (unknownKey) unknown ??= unknownKey;
    else map.set(keyText(key), valueOf(value, scalar));
  }
  return unknown ? new OpenMap(unknown, map) : map;
}

/** JSON cannot have such a key, so Helm refuses the whole file. */
export function nullKeyIn(node: YamlNode): YamlScalar | undefined {
  if (node.kind === 'scalar') return undefined;
  const own = node.kind === 'map' ? node.entries.find(({ key }) => key.type === 'null') : undefined;
  const inner = node.kind === 'map' ? node.entries.map(({ value }) => value) : node.items;
  return inner.reduce((found, item) => found ?? nullKeyIn(item), own?.key);
}

export const nullKeyMessage = 'Helm takes no key that is null. Put quotes around it.';

/** `on` becomes the key `true`, and `0x10` the key `16`. */
export function keyText({ type, text, value }: YamlScalar): string {
  return type === 'bool' || type === 'int' || type === 'float' ? String(value) : text;
}

function scalarValue({ value }: YamlScalar): Value {
  if (typeof value === 'bigint') return Number(value);
  return typeof value === 'string' ? (unknownOfText(value) ?? value) : value;
}

/** The value at a dotted path, which leads through maps alone. */
export function valueAt(values: Value | undefined, path: string): Value | undefined {
  return path.split('.').reduce((found: Value | undefined, key) => {
    if (!(found instanceof Map)) return undefined;
    return found.has(key) || !(found instanceof OpenMap) ? found.get(key) : found.unknown;
  }, values);
}
