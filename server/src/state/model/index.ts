export type * from './faults';
export * from './files';
export * from './release';
export type * from './sources';
export type * from './state';
export * from './written';
