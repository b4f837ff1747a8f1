// Reads and renders charts as Helm does. Other layers import from this file only. Files come
// through an interface, and nothing is fetched or run.
export { ChartFinder } from './finding/find';
export { helmFoldersOf } from './finding/helm-folders';
export { newestHelm } from './model/helm-versions';
export type { ChartFiles } from './model/chart';
export { printManifests } from './rendering/manifests';
export { renderRelease } from './release';
