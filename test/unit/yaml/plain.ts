import { locateIn, parseYaml } from '../../../server/src/yaml';

export const parse = (text) => parseYaml(text, locateIn('/f'));

/** A node as ordinary data. */
export function plain(node) {
  if (node.kind === 'list') return node.items.map(plain);
  if (node.kind === 'scalar') return node.type === 'int' ? Number(node.value) : node.value;
  return Object.fromEntries(node.entries.map(({ key, value }) => [key.text, plain(value)]));
}
