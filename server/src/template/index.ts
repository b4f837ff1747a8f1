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
export {
  type Template,
  type TemplateNode,
  type ActionNode,
  type ControlNode,
  type Body,
  type Pipeline,
  type PipelineCommand,
  type Operand,
  type StringLiteral,
  type Variable,
  type Chain,
  type Field,
  visit,
} from './ast';
export type * from './trace';
export {
  type UnknownKind,
  Unknown,
  unknownInText,
  unknownOfText,
  replacePlaceholders,
} from './unknown';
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

// For a caller that brings functions of its own.
export type { Dialect } from './interpreter/dialect';
export type { Call } from './context/call';
export { LimitError, orElse, TemplateError } from './faults';
export {
  computes,
  formats,
  inspects,
  known,
  type Functions,
  type TemplateFunction,
} from './functions/definition';
export { deepCopy } from './functions/dictionaries';
export { helmfileFunctions, mappedYaml } from './functions/helmfile';
export { functionTable } from './functions/table';
export { spend } from './budget';
export { fromBytes, toBytes } from './go/bytes';
export { formatFloat } from './go/strconv';
export { decodeJson } from './go/json';
export { withShapedUnknowns } from './go/yaml-decode';
export { sliceOf, withoutWord, type Fragment } from './output';
export { isBlank } from './parse/parser';
export { TextCache } from './text-cache';
export { NilMap, nilList, typedList, mapLike, sortedKeys, integerOf } from './values';
export { closedHost } from './host';

// For reusing a render while what it has read is the same.
export { outputMark, statementsOf, type Statement } from './statements';
export { everyKey, NoticingMap } from './noticing-map';
export {
  hasSeen,
  isWatched,
  areEqual,
  looksAlike,
  watchAll,
  watched,
  watching,
  type Sight,
} from './watching';

// For finding what templates may read, without running them.
export type { KeyUse, Reads } from './reads/reads';
export { anyKey, anything, constant, DataKey, Dictionary, type Shapes } from './reads/shapes';
export { TemplateReader } from './reads/template-reader';
