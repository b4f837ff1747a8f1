// The one sentence that says how a whole run ended.
import { changesOf, nameOf } from '../plan/model/plan';
import { countOf, verbs } from '../plan/titles';
import { caveatsOf, type Progress } from './execution/progress';
import type { Run } from './run';

export interface Summary {
  tone: 'success' | 'warning' | 'error';
  /** `2 releases destroyed, with 1 left behind; 1 failed`. */
  text: string;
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
