// How runs and their results read.
import { listed } from '../../../common/src/wording';
import { changesOf, nameOf, type Operation, type Plan, type Subject } from '../plan/model/plan';
import type { Progress } from './execution/progress';
import type { Run } from './run';

export const verbs: Record<Operation, { title: string; doing: string; done: string }> = {
  sync: { title: 'Sync', doing: 'syncing', done: 'synced' },
  destroy: { title: 'Destroy', doing: 'destroying', done: 'destroyed' },
  uninstall: { title: 'Uninstall', doing: 'uninstalling', done: 'uninstalled' },
  rollback: { title: 'Roll Back', doing: 'rolling back', done: 'rolled back' },
  recover: { title: 'Recover', doing: 'recovering', done: 'recovered' },
};

export interface Summary {
  tone: 'success' | 'warning' | 'error';
  /** `2 releases destroyed, with 1 left behind; 1 failed`. */
  text: string;
}

/** `Destroy web in dev`, `Sync 5 releases in dev`. */
export function titleOf({ intent, subjects }: Plan): string {
  return `${verbs[intent.operation].title} ${countOf(subjects)} in ${intent.environment}`;
}

export function summarize(run: Run): Summary {
  const { intent, subjects } = run.plan;
  const where = (test: (progress: Progress) => unknown) =>
    subjects.filter((subject) => test(run.progressOf(subject)));
  const [done = [], failed = [], unchecked = [], notStarted = []] = (
    ['done', 'failed', 'unchecked', 'not-started'] as const
  ).map((wanted) => where(({ phase }) => phase === wanted));
  const stuck = where((progress) => progress.stuck);
  const caveats = caveatsOf(subjects.map((subject) => run.progressOf(subject)));
  const goals = new Map(changesOf(run.plan).map(({ subject, goal }) => [subject.id, goal]));
  const removed = done.filter(({ id }) => intent.operation === 'sync' && goals.get(id) === 'gone');
  const main = done.filter((subject) => !removed.includes(subject));
  const successes = [
    ...(main.length > 0 ? [`${countOf(main)} ${verbs[intent.operation].done}`] : []),
    ...(removed.length > 0 ? [`${countOf(removed)} uninstalled`] : []),
  ];
  const parts = [
    [successes.join(' and '), ...caveats].filter(Boolean).join(', '),
    failed.length > 0 && `${countOf(failed)} failed`,
    unchecked.length > 0 && `${countOf(unchecked)} could not be checked`,
    notStarted.length > 0 && `${countOf(notStarted)} not started`,
    ...stuck.map((subject) => `${nameOf(subject)} is stuck ${run.progressOf(subject).stuck}`),
    run.problems.length > 0 && 'the command reported an error',
  ].filter(Boolean);
  const broken =
    failed.length + unchecked.length > 0 ||
    (notStarted.length > 0 && !run.ending && caveats.length === 0);
  const plain = done.length === subjects.length && caveats.length + run.problems.length === 0;
  return { tone: broken ? 'error' : plain ? 'success' : 'warning', text: parts.join('; ') };
}

/** `failed: Helm's reason`, `destroyed, with 1 left behind`. */
export function describeProgress(progress: Progress): string {
  const { phase, detail, stuck } = progress;
  switch (phase) {
    case 'waiting':
      return `waiting ${detail}`.trim();
    case 'running':
      return detail || 'running';
    case 'done':
      return [detail, ...caveatsOf([progress])].join(', ');
    case 'failed':
      return [stuck ? `failed, stuck ${stuck}` : 'failed', detail].filter(Boolean).join(': ');
    case 'unchecked':
      return `could not be checked: ${detail}`;
    case 'not-started':
      return `not started: ${detail}`;
  }
}

function caveatsOf(all: Progress[]): string[] {
  const leftovers = all.flatMap((progress) => progress.leftovers ?? []);
  const left = leftovers.filter(({ cause }) => cause !== 'unchecked').length;
  const blind = left < leftovers.length || all.some(({ unverified }) => unverified);
  return [
    ...(left > 0 ? [`with ${left} left behind`] : []),
    ...(blind ? ['but could not check that everything is gone'] : []),
  ];
}

function countOf(subjects: Subject[]): string {
  if (subjects.length > 2) return `${subjects.length} releases`;
  return listed(subjects.map(({ target }) => target.name));
}
