// The words for each kind of run, and the title by which dialogs and views name a plan.
import { basename } from 'node:path';
import { listed } from '../../../common/src/wording';
import type { Operation, Plan, Subject } from './model/plan';

export const verbs: Record<Operation, { title: string; doing: string; done: string }> = {
  sync: { title: 'Sync', doing: 'syncing', done: 'synced' },
  apply: { title: 'Apply', doing: 'applying', done: 'applied' },
  test: { title: 'Test', doing: 'testing', done: 'passed' },
  deps: { title: 'Update Lock File', doing: 'updating', done: 'updated' },
  destroy: { title: 'Destroy', doing: 'destroying', done: 'destroyed' },
  uninstall: { title: 'Uninstall', doing: 'uninstalling', done: 'uninstalled' },
  rollback: { title: 'Roll Back', doing: 'rolling back', done: 'rolled back' },
  recover: { title: 'Recover', doing: 'recovering', done: 'recovered' },
};

/** `Destroy web in dev`, `Sync 5 releases in dev`. */
export function titleOf({ intent, subjects }: Plan): string {
  const what = intent.operation === 'deps' ? `of ${basename(intent.entry)}` : countOf(subjects);
  return `${verbs[intent.operation].title} ${what} in ${intent.environment}`;
}

/** The names of one or two releases, or the number of more. */
export function countOf(subjects: Subject[]): string {
  if (subjects.length > 2) return `${subjects.length} releases`;
  return listed(subjects.map(({ target }) => target.name));
}
