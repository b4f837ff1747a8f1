// The key table: every key that helmfile allows in a state file, with its type and description.
// Other layers import from this file only.
export { checkSchema, type SchemaFault } from './check';
export { keyAt, optionsOf, recordAt, shapeAt, type KeyPath } from './lookup';
export { inheritExceptions, updateStrategies } from './release-keys';
export { readBool, readInt, readString } from './scalars';
export { describeShape, pathsOrMaps } from './shape';
export type { Key, RecordShape, Shape } from './shape';
export {
  cascadeModes,
  hookEvents,
  missingFileHandlers,
  serverSideModes,
  trackModes,
} from './shared-keys';
export { inheritableSections, mergeStrategies, stateShape } from './state-keys';
