// The data that a load gives, and the helpers that read it. All of it is immutable and may be
// shared between loads. `origin` is often a getter, so never spread these objects.
export type * from './faults';
export { type Files, type PathKind, type FileText, type FileProblem, resolveFrom } from './files';
export {
  type LoadedRelease,
  type SetEntry,
  type Label,
  type Need,
  type ReleaseTemplate,
  type LoadedHook,
  isUnknown,
  isCertain,
} from './release';
export type * from './sources';
export type * from './state';
export {
  type Written,
  type Fields,
  type Effective,
  WrittenText,
  textOf,
  writtenValue,
  writtenKey,
  writtenItems,
  fieldOf,
  itemsOf,
  isNull,
  unset,
  effective,
  rawText,
} from './written';
