// The shape of a recorded answer, where the recordings are, and what our model answers.
import { join } from 'node:path';
import { diagnose } from '../../../server/src/rules';
import { listReleases, load } from '../../../server/src/state';
import { filesOf, ROOT } from '../../unit/rules/fixture';
import type { Case } from './cases';

export const answersFolder = join(import.meta.dirname, 'answers');

/** What `list` gives: its rows in order, or its exit code. */
export interface Answer {
  list: string[] | number;
  sync?: 'works' | 'fails';
}

export function listAnswer(exitCode: number | undefined, rows: () => readonly object[]) {
  // A crash exits with 2, and is a failure like any other.
  if (exitCode !== 0) return exitCode === 3 ? 3 : 1;
  const fields = ['name', 'namespace', 'enabled', 'installed', 'labels', 'chart', 'version'];
  return rows().map((row) => fields.map((field) => row[field]).join(' | '));
}

export function ourAnswer(
  { files, syncs, ...flags }: Case,
  helmfileVersion: string | undefined,
): Answer {
  const loaded = load({
    variables: {},
    ...flags,
    files: filesOf(files),
    cwd: ROOT,
    helmfileVersion,
  });
  const { exitCode, rows } = listReleases(loaded, flags.selectors ?? []);
  const list = listAnswer(exitCode, () => rows);
  if (!syncs) return { list };
  const onError = (error: unknown) => {
    throw error;
  };
  const fails = diagnose(loaded, { onError }).some(({ severity }) => severity === 'error');
  return { list, sync: fails ? 'fails' : 'works' };
}
