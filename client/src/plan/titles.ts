// The words for each kind of run, and the title by which dialogs and views name a plan.
import { listed } from '../../../common/src/wording';
import type { Operation, Plan, Subject } from './model/plan';

export const verbs: Record<Operation, { title: string; doing: string; done: string }> = {
  sync: { title: 'Sync', doing: 'syncing', done: 'synced' },
  destroy: { title: 'Destroy', doing: 'destroying', done: 'destroyed' },
  uninstall: { title: 'Uninstall', doing: 'uninstalling', done: 'uninstalled' },
  rollback: { title: 'Roll Back', doing: 'rolling back', done: 'rolled back' },
  recover: { title: 'Recover', doing: 'recovering', done: 'recovered' },
};

/** `Destroy web in dev`, `Sync 5 releases in dev`. */
export function titleOf({ intent, subjects }: Plan): string {
  return `${verbs[intent.operation].title} ${countOf(subjects)} in ${intent.environment}`;
}

/** The names of one or two releases, or the number of more. */
export function countOf(subjects: Subject[]): string {
  if (subjects.length > 2) return `${subjects.length} releases`;
  return listed(subjects.map(({ target }) => target.name));
}
