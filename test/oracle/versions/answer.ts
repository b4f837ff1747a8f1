// The shape of a recorded answer, and where the recordings are.
import { join } from 'node:path';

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
