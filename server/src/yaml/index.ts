export * from './nodes';
export { parseYaml } from './parse';
