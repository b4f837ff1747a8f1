// What other layers need to find charts and their versions.
export { ChartFinder } from './find';
export { helmFoldersOf } from './helm-folders';
