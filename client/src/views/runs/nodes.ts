// The rows of the Runs view.
import { ThemeColor, ThemeIcon, TreeItemCollapsibleState, type TreeItem } from 'vscode';
import { duration, onOneLine } from '../../../../common/src/wording';
import { contextLines, describeLimit } from '../../plan/confirmation';
import { nameOf, type Subject } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { hasSignals } from '../../programs/process-group';
import { adviceFor } from '../../run/advice';
import { unfinished } from '../../run/deploy';
import {
  describeProgress,
  hasEnded,
  type Progress,
  type TestResult,
} from '../../run/execution/progress';
import { summarize, type Summary } from '../../run/execution/summary';
import type { RunQueue } from '../../run/queue';
import { Run } from '../../run/run';
import { plainLabel } from '../../ui/plain-text';
import type { DetailNode } from '../../ui/tree/nodes';
import { isMap } from '../../util/untyped';
import type { RunNaming } from './naming';

export type RunsNode =
  | { kind: 'run'; run: Run }
  | { kind: 'runRelease'; run: Run; subject: Subject }
  | { kind: 'runProblem'; run: Run; index: number };

export function isRunsNode(value: unknown): value is RunsNode {
  return isMap(value) && value.run instanceof Run;
}

export function canChangeLimit(run: Run): boolean {
  return !run.isOver && !run.ending && run.plan.subjects.length > 1;
}

export function describeRun(queue: RunQueue, run: Run): string {
  if (run.isOver) return summarize(run).text;
  const blocker = run.state === 'queued' ? queue.blockerOf(run) : undefined;
  if (blocker) return `queued behind "${titleOf(blocker.plan)}"`;
  const { subjects } = run.plan;
  const ended = subjects.filter((subject) => hasEnded(run.progressOf(subject))).length;
  const activity = run.ending ? endings[run.ending] : 'running';
  return subjects.length > 1 ? `${activity} · ${ended} of ${subjects.length}` : activity;
}

export function runItem(queue: RunQueue, run: Run, naming: RunNaming): TreeItem {
  const file = naming.nameOfFile(run.plan.intent.entry);
  const title = titleOf(run.plan);
  const state = describeRun(queue, run);
  const contexts = contextLines(run.plan.subjects.map(({ target }) => target));
  const hasReleases = run.plan.subjects.length > 0;
  const limit = hasReleases ? [`Concurrency: ${describeLimit(run.limit)}`] : [];
  const words = [
    'run',
    !run.isOver && nextEnding(run),
    canChangeLimit(run) && 'limited',
    run.isOver && unfinished(run).length > 0 && 'retriable',
  ];
  return {
    label: plainLabel(naming.ofRun(run.plan)),
    description: plainLabel(state),
    tooltip: [title, state, `Entry file: ${file}`, ...contexts, ...limit].join('\n'),
    iconPath: run.isOver
      ? icons[summarize(run).tone]
      : icons[run.state === 'queued' ? 'waiting' : 'running'],
    contextValue: words.filter(Boolean).join(' '),
    collapsibleState:
      TreeItemCollapsibleState[hasReleases || run.problems.length > 0 ? 'Expanded' : 'None'],
    accessibilityInformation: { label: `${title}, ${state}, entry file ${file}` },
  };
}

export function releaseItem(
  run: Run,
  subject: Subject,
  hasLeftovers: boolean,
  naming: RunNaming,
): TreeItem {
  const { name, namespace, context } = subject.target;
  const progress = run.progressOf(subject);
  const { phase, detail, stuck, unverified } = progress;
  const text = describeProgress(progress);
  const time = phase === 'running' ? ` ${elapsed(progress)}` : '';
  const state = phase === 'running' ? `running${time}${detail && ` · ${detail}`}` : text;
  const explanation = phase === 'failed' ? adviceFor(detail) : undefined;
  const took = progress.startedAt && progress.endedAt && `Took ${elapsed(progress)}.`;
  const flawed = phase === 'done' && (hasLeftovers || unverified || progress.wasOvertaken);
  // The editor leaves a row collapsed that gets its children later, so this one is open from the start.
  const hasTests = hasEnded(progress)
    ? progress.tests?.length
    : run.plan.intent.operation === 'test';
  const recoverable = run.isOver && (stuck || explanation?.help === 'recover');
  return {
    label: plainLabel(naming.ofRelease(subject)),
    description: plainLabel([...naming.placeOf(subject), onOneLine(state)].join(' · ')),
    tooltip: [`${nameOf(subject)} in ${context}`, explanation?.sentence, text, unverified, took]
      .filter(Boolean)
      .join('\n'),
    iconPath: icons[flawed ? 'warning' : phaseIcons[phase]],
    contextValue: recoverable ? 'runRelease recoverable' : 'runRelease',
    collapsibleState: TreeItemCollapsibleState[hasLeftovers || hasTests ? 'Expanded' : 'None'],
    accessibilityInformation: {
      label: `${name} in this run: ${onOneLine(state)}, namespace ${namespace}, context ${context}`,
    },
  };
}

export function testNode({ name, outcome, milliseconds }: TestResult): DetailNode {
  const state = milliseconds === undefined ? outcome : `${outcome} · ${duration(milliseconds)}`;
  const item = {
    label: plainLabel(name),
    description: state,
    tooltip: `${name}: ${state}`,
    iconPath: icons[testIcons[outcome]],
    accessibilityInformation: { label: `Test ${name}: ${state}` },
  };
  return { kind: 'detail', item };
}

export function problemItem(problem: string): TreeItem {
  return {
    label: plainLabel(onOneLine(problem)),
    tooltip: problem,
    iconPath: icons.warning,
    contextValue: 'runProblem',
  };
}

/** Each way to end a run is offered only after the milder one. */
function nextEnding({ ending }: Run): string {
  if (!ending) return 'stoppable';
  return ending === 'wind-down' && hasSignals ? 'interruptible' : 'killable';
}

function elapsed({ startedAt, endedAt }: Progress): string {
  return duration((endedAt ?? Date.now()) - (startedAt ?? Date.now()));
}

const endings = { 'wind-down': 'stopping', interrupt: 'interrupting', kill: 'killing' };

type IconKind = Summary['tone'] | 'waiting' | 'running' | 'skipped';

const phaseIcons: Record<Progress['phase'], IconKind> = {
  waiting: 'waiting',
  running: 'running',
  done: 'success',
  failed: 'error',
  unchecked: 'warning',
  'not-started': 'skipped',
};

const testIcons: Record<TestResult['outcome'], IconKind> = {
  passed: 'success',
  failed: 'error',
  'did not finish': 'warning',
  'not run': 'skipped',
};

const icons: Record<IconKind, ThemeIcon> = {
  waiting: new ThemeIcon('watch'),
  running: new ThemeIcon('loading~spin'),
  success: new ThemeIcon('pass', new ThemeColor('testing.iconPassed')),
  warning: new ThemeIcon('warning', new ThemeColor('list.warningForeground')),
  error: new ThemeIcon('error', new ThemeColor('list.errorForeground')),
  skipped: new ThemeIcon('circle-slash'),
};
