// What an entry remembers of one load for as long as that holds. It is far smaller than the load,
// which a large workspace lets go of and makes again when it is needed.
import type { Load } from '../state';
import type { RecordingFiles } from './recording-files';

export interface LoadRecord {
  readonly recorder: RecordingFiles;
  /** Whether every helmfile command would fail. */
  readonly fails: boolean;
  readonly states: readonly StateOutline[];
  load: Load | undefined;
}

export interface StateOutline {
  readonly file: string;
  readonly folder: string;
  readonly isIncluded: boolean;
  readonly incomplete: boolean;
  /** The files of its parts, and those that it names as bases. */
  readonly sources: readonly string[];
}

export function recordOf(load: Load, recorder: RecordingFiles): LoadRecord {
  const states = load.visits.map(({ state, parent }) => ({
    file: state.file,
    folder: state.folder,
    isIncluded: parent !== undefined,
    incomplete: state.incomplete,
    sources: [
      ...new Set([
        ...state.parts.map(({ span }) => span.file),
        ...state.bases.flatMap(({ files }) => files),
      ]),
    ],
  }));
  return { recorder, fails: load.faults.some(({ stops }) => stops === 'list'), states, load };
}
