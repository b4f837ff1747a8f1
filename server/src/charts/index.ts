// Reads and renders charts as Helm does. Other layers import from this file only. Files come
// through an interface, and nothing is fetched or run.
export * from './finding';
export { schemaProperties, type ChartKey } from './keys/schema';
export { newestHelm } from './model/helm-versions';
export { ChartError, finished, UnknownChart } from './model/chart';
export type { Chart, ChartFile, ChartFiles, Work } from './model/chart';
export { printManifests } from './rendering/manifests';
export { renderRelease } from './release';
