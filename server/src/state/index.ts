// Loads state files as helmfile does. Pure: files come through an interface, and nothing is run.
export { LoadCache } from './cache';
export { stateFilesIn } from './entry';
export { discoverEnvironments, type Environments } from './environments';
export type * from './faults';
export type * from './files';
export { listReleases, type Listing, type ListRow } from './list';
export { load } from './load';
export { isSensitive } from './marks';
export type * from './model';
export type { LoadOptions } from './options';
export { resolvePath } from './paths';
export { localChart, type LocalChart } from './releases/chart';
export { qualifyNeed, releaseId, shortestNeed } from './releases/needs';
export { traceOf } from './rendering';
export { selectReleases, type Selection } from './selection';
export { matchSelector, matchSelectors, matchTerm, parseSelector } from './selectors';
export type { ParsedSelector, Selector, SelectorError, SelectorTerm, Verdict } from './selectors';
export { readValuesFile } from './values/files';
export { placeOf, type ValuePlace } from './values/places';
export {
  dataOfRelease,
  releaseFindings,
  releasePaths,
  releaseValues,
} from './values/release-values';
export { unknownText } from './written';
