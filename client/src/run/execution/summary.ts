// The one sentence that says how a whole run ended.
import { groupBy } from '../../../../common/src/collections';
import { changesOf, isSyncing, nameOf, type Goal, type Subject } from '../../plan/model/plan';
import { countOf, verbs } from '../../plan/titles';
import { caveatsOf, describeProgress, wholeRun, type Progress } from './progress';
import type { RunStatus } from './status';

export interface Summary {
  tone: 'success' | 'warning' | 'error';
  /** `2 releases destroyed, with 1 left behind; 1 failed`. */
  text: string;
}

const leftPlan = 'helmfile tried a change outside the plan, which was refused';

export function summarize(run: RunStatus): Summary {
  const { intent, subjects } = run.plan;
  if (intent.operation === 'deps') return summarizeLockUpdate(run);
  const where = (test: (progress: Progress) => unknown) =>
    subjects.filter((subject) => test(run.progressOf(subject)));
  const [done = [], failed = [], unchecked = [], notStarted = []] = (
    ['done', 'failed', 'unchecked', 'not-started'] as const
  ).map((wanted) => where(({ phase }) => phase === wanted));
  const stuck = where((progress) => progress.stuck);
  const caveats = caveatsOf(subjects.map((subject) => run.progressOf(subject)));
  const goals = new Map(changesOf(run.plan).map(({ subject, goal }) => [subject.id, goal]));
  const [unchanged, overtaken] = [
    where((one) => one.wasUnchanged),
    where((one) => one.wasOvertaken),
  ];
  const changed = done.filter((subject) => !unchanged.includes(subject));
  const removed = changed.filter(
    ({ id }) => isSyncing(intent.operation) && goals.get(id) === 'gone',
  );
  const main = changed.filter((subject) => !removed.includes(subject));
  const successes = [
    ...(main.length > 0 ? [`${countOf(main)} ${verbs[intent.operation].done}`] : []),
    ...(removed.length > 0 ? [`${countOf(removed)} uninstalled`] : []),
  ];
  const parts = [
    [successes.join(' and '), ...caveats].filter(Boolean).join(', '),
    ...[...groupBy(unchanged, ({ id }) => goals.get(id))].map(([goal, same]) =>
      describeUnchanged(goal, same),
    ),
    overtaken.length > 0 && `${countOf(overtaken)} since changed by someone else`,
    failed.length > 0 && `${countOf(failed)} failed`,
    unchecked.length > 0 && `${countOf(unchecked)} could not be checked`,
    notStarted.length > 0 && `${countOf(notStarted)} not started`,
    ...stuck.map((subject) => `${nameOf(subject)} is stuck ${run.progressOf(subject).stuck}`),
    run.leftPlan ? leftPlan : run.problems.length > 0 && 'the command reported an error',
  ].filter(Boolean);
  const broken =
    run.leftPlan ||
    failed.length + unchecked.length > 0 ||
    (notStarted.length > 0 && !run.ending && caveats.length === 0);
  const plain =
    done.length === subjects.length &&
    caveats.length + run.problems.length + overtaken.length === 0;
  return { tone: broken ? 'error' : plain ? 'success' : 'warning', text: parts.join('; ') };
}

function describeUnchanged(goal: Goal | undefined, subjects: Subject[]): string {
  const [names, several] = [countOf(subjects), subjects.length > 1];
  if (goal === 'deployed') return `${names} had no difference`;
  if (goal === 'tested') return `${names} ${several ? 'have' : 'has'} no tests`;
  const state = goal === 'marked-failed' ? 'already failed' : 'not installed';
  return `${names} ${several ? 'were' : 'was'} ${state}`;
}

function summarizeLockUpdate(run: RunStatus): Summary {
  const progress = run.progressOf(wholeRun);
  const { phase, detail } = progress;
  if (run.leftPlan) return { tone: 'error', text: `${leftPlan}; ${detail}` };
  if (phase === 'done') return { tone: 'success', text: detail };
  const tone = run.ending ? 'warning' : 'error';
  if (phase !== 'failed') return { tone, text: describeProgress(progress) };
  return { tone, text: `helmfile deps ${run.ending ? 'was stopped' : 'failed'}; ${detail}` };
}
