// The data that a load gives, and the helpers that read it. All of it is immutable and may be
// shared between loads. `origin` is often a getter, so never spread these objects.
export type * from './faults';
export * from './files';
export * from './release';
export type * from './sources';
export type * from './state';
export * from './written';
