// Tells what a change of the files does to the releases. Other layers import from this file only.
// The revision comes as data, and nothing is run.
export { compareSides } from './compare';
export { readersOf } from './readers';
export { confined, RevisionFiles } from './revision-files';
export { secretIdentityOf, type Side } from './side';
