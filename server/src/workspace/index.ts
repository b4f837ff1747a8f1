export type { Entry, Role, Snapshot } from './snapshot';
