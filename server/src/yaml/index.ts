// Reads YAML as helmfile's library, go-yaml, does. Other layers import from this file only.
export * from './nodes';
export { parseYaml } from './parse';
export { boolWords } from './scalars';
