export type { Lines } from './lines';
export { nativePath, normalizePath, relativePath } from './paths';
export type { Entry, Role, Snapshot } from './snapshot';
