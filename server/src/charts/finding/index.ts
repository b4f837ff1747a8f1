// What other layers need to find charts and their versions.
export { planFetch, releasesToInstall, type ReleaseInLoad } from './fetch-plan';
export { ChartFinder, ifKnown } from './find';
export { helmFoldersOf } from './helm-folders';
export { standingOf } from './newer';
export { chosenFrom, isExact } from './versions';
export { wantedChart, withoutLogin } from './wanted';
