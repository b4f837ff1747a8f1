// Reads and renders charts as Helm does. Other layers import from this file only. Files come
// through an interface, and nothing is fetched or run.
export {
  planFetch,
  releasesToInstall,
  type ReleaseInLoad,
  ChartFinder,
  ifKnown,
  helmFoldersOf,
  standingOf,
  chosenFrom,
  isExact,
  wantedChart,
  withoutLogin,
} from './finding';
export { declaredChart } from './keys/declared';
export { schemaProperties, type ChartKey } from './keys/schema';
export { helmHas, newestHelm } from './model/helm-versions';
export { ChartError, finished, textOfFile, UnbuiltDependency, UnknownChart } from './model/chart';
export type { Chart, ChartFile, ChartFiles, Work } from './model/chart';
export { printManifests, type Manifest } from './rendering/manifests';
export { keysOf, type ChartKeys } from './keys/chart-keys';
export {
  renderRelease,
  valuesWithDefaults,
  type ReleaseRendering,
  type RenderedRelease,
} from './release';
export type { ValueEffect } from './rendering/effects';
export { checkValues, type ValuesCheck } from './checking/check';
export type { KeyCursor } from './keys/key-cursor';
export type { UnusedKey } from './keys/unused';
export type { KeyOffsets } from './keys/unused';
export { anyEntry, entriesOf, entryAt, holdsBraces, plainOf } from './values/entries';
export { givenValues, partsOfName } from './values/given';
export { readYaml } from './model/yaml';
