import { hidingOf } from '../state/marks';
import { entryOf, type YamlNode } from '../state/yaml';

/** Whether a map has no value for a key, and neither an unknown nor a typo may be hiding one. */
export function lacks(map: YamlNode, key: string): boolean {
  const value = entryOf(map, key)?.value;
  const isEmpty =
    !value || (value.kind === 'scalar' && (value.type === 'null' || value.text === ''));
  return isEmpty && !hidingOf(map, key);
}
