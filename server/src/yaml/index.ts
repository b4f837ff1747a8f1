// Reads YAML as helmfile's library, go-yaml, does. Other layers import from this file only.
export {
  type YamlNode,
  type YamlScalar,
  type YamlMap,
  type YamlEntry,
  type YamlList,
  type YamlFault,
  type ParsedYaml,
  locateIn,
  entryOf,
  changed,
} from './nodes';
export { parseYaml } from './parse';
export { boolWords } from './scalars';
