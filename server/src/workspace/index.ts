export { folderOf, isInside, nativePath, normalizePath, relativePath, resolvePath } from './paths';
export type { Entry, Role, Snapshot } from './snapshot';
export type { Variables } from './variables';
