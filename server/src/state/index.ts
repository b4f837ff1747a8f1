// Loads state files as helmfile does. Other layers import from this file and from `schema/` only.
// Files come through an interface, and nothing is run.
export { LoadCache, SharedCache } from './caching/load-cache';
export { defaultNames, stateFilesIn } from './loading/entry';
export { discoverEnvironments } from './loading/environments';
export { load } from './loading/load';
export { placeholdersOf } from './loading/placeholders';
export type * from './model';
export { fieldOf, itemsOf, rawText, resolveFrom, writtenItems, writtenValue } from './model';
export {
  unknownConditionOnEntry,
  unknownContentOf,
  isSensitive,
  unknownConditionOnItem,
} from './model/marks';
export { settingsOf, type LoadOptions } from './model/options';
export { chartInForce, localChart, splitChart, type LocalChart } from './releases/chart';
export { isValidReleaseName } from './releases/identity';
export { releaseId, shortestNeed } from './releases/needs';
export { dataOfRelease } from './releases/release-data';
export {
  type ReleaseValues,
  releaseValues,
  type ReleaseNotes,
  releaseLayers,
  releaseLoadNotes,
  releaseFiles,
  withOwnWords,
  releasePaths,
  missingFileHandlerOf,
} from './releases/release-values';
export { listReleases, type Listing } from './selection/list';
export { selectReleases } from './selection/select';
export { expandGlob, globMatcher, isGlob } from './sources/glob';
export { NotingFiles } from './sources/noting-files';
export { variablesReadBy } from './sources/reader';
export { readSecretsFile, type SecretsFile } from './sources/secrets-files';
export { recentTraceOf, sensitiveOutputs, traceOf } from './sources/rendering';
export { firstDocumentOf, readValuesFile } from './sources/values-files';
export {
  isContainer,
  isSecretEntry,
  newTable,
  placedList,
  placeOf,
  withPlacesOf,
  type Container,
  type Place,
} from './values/places';
export {
  type ReferencePiece,
  type FileReference,
  hasFileReference,
  fileReferencesIn,
  isKnownPiece,
  referringScalars,
  entriesAlong,
} from './values/file-references';
export { assign, typed } from './values/assignments';
export { copyValues, override, overrideAll } from './values/merge';
export { protectionOf, type ClearValue, type Protection } from './values/protection';
