// Reads nodes as go-yaml decodes them into helmfile's typed fields. Each reader gives undefined
// for an absent key, a null, and a value of the wrong type.
import { boolWords, type YamlNode } from '../../yaml';

/** Any scalar, in its source spelling: `1.10` stays `1.10`. */
export function readString(node: YamlNode | undefined): string | undefined {
  return node?.kind === 'scalar' && node.type !== 'null' ? node.text : undefined;
}

/** A bool field takes the words of YAML 1.1 too. */
export function readBool(node: YamlNode | undefined): boolean | undefined {
  if (node?.kind !== 'scalar') return undefined;
  if (typeof node.value === 'boolean') return node.value;
  return node.type === 'str' ? boolWords.get(node.text) : undefined;
}

/** A fraction is cut off, and a number beyond 64 bits is of the wrong type. */
export function readInt(node: YamlNode | undefined): number | undefined {
  if (node?.kind !== 'scalar') return undefined;
  const { value } = node;
  if (typeof value === 'bigint') return value < 2n ** 63n ? Number(value) : undefined;
  return typeof value === 'number' && value <= 2 ** 63 ? Math.trunc(value) : undefined;
}

export function readFloat(node: YamlNode | undefined): number | undefined {
  if (node?.kind !== 'scalar') return undefined;
  const { value } = node;
  return typeof value === 'bigint' || typeof value === 'number' ? Number(value) : undefined;
}
