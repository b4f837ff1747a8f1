// Go templates as helmfile runs them. Other layers import from this file only.
export { forgetRunaways } from './budget';
export { withCommas, type TemplateFault } from './faults';
export { templateFunctions } from './functions/table';
export { resolveScalar } from './go/yaml-scalar';
export { firstActions, hasActions, parse } from './parse/parser';
export { keywords } from './parse/roles';
export { formatValue, toJson, toYaml } from './go/printers';
export { render, type Rendering } from './interpreter/render';
export type { RenderOptions, TemplateHost, YamlLibrary } from './host';
export { SourceMap, type Piece } from './source-map';
export * from './ast';
export type * from './trace';
export * from './unknown';
export {
  compareText,
  UnknownEntry,
  GoObject,
  Int64,
  OpenMap,
  StringMap,
  Struct,
  unknownOf,
  unknownWithin,
  type Value,
  type ValueMap,
} from './values';
