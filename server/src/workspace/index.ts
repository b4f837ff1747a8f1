// What the layers above see of a workspace. Only `service/` and `cli/` import its other files.
export type { EntryFile, FileRole, Snapshot } from './snapshot';
export { isHelmfileTemplate } from './templates';
