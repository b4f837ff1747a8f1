// Go templates as helmfile runs them. Other layers import from this file only.
export { forgetRunaways } from './budget';
export type { Fault } from './faults';
export { templateFunctions } from './functions/table';
export { resolveScalar } from './go/yaml-scalar';
export { parse } from './parse/parser';
export { keywords } from './parse/roles';
export { formatValue, toJson, toYaml } from './printers';
export { render } from './render';
export type { TemplateHost } from './host';
export type { Rendering, RenderOptions } from './rendering';
export { SourceMap, type Piece } from './source-map';
export type * from './syntax';
export { visit } from './syntax';
export type * from './trace';
export { replacePlaceholders, Unknown, unknownInText, unknownOfText } from './unknown';
export {
  compareText,
  DoubtfulEntry,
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
