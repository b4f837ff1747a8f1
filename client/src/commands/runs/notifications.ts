// The notifications that follow a run and announce its result.
import { ProgressLocation, window } from 'vscode';
import { onOneLine, shortened } from '../../../../common/src/wording';
import { conflictsIn } from '../../plan/model/conflicts';
import type { Subject } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { hasSignals } from '../../programs/process-group';
import { takeBackOf } from '../../recovery/take-back';
import { adviceFor } from '../../run/advice';
import { unfinished } from '../../run/deploy';
import { describeProgress, hasEnded } from '../../run/execution/progress';
import { summarize } from '../../run/execution/summary';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { showPlace } from '../../ui/documents';
import {
  commandButton,
  showError,
  showInfo,
  showWarning,
  type Buttons,
} from '../../ui/notifications';
import { plainMessage } from '../../ui/plain-text';
import { describeRun, type RunsNode } from '../../views/runs/nodes';
import { settingButton } from './settings';

/** A notification that follows the run. Its Cancel button is Stop. */
export function showProgress(session: Session, run: Run): void {
  const title = plainMessage(titleOf(run.plan));
  const options = { location: ProgressLocation.Notification, title, cancellable: true };
  void window.withProgress(options, (progress, token) => {
    token.onCancellationRequested(() => commandButton('stopRun', { kind: 'run', run })());
    return new Promise<void>((resolve) => {
      const report = () => progress.report({ message: plainMessage(activityOf(session, run)) });
      const timer = setInterval(report, 500);
      const subscription = run.onDidChange(() => {
        if (!run.isOver) return;
        clearInterval(timer);
        subscription.dispose();
        resolve();
      });
    });
  });
}

/**
 * Says what Stop does, until the run is over or is ended in a harder way. Only a progress
 * notification can be taken back, and that has links in place of buttons.
 */
export function showStopping(run: Run): void {
  const isShared = run.processes.some(({ subjects }) => subjects.length > 1);
  const text =
    isShared && !hasSignals
      ? 'On Windows, a running helmfile goes on through all its releases.'
      : 'Helm finishes what it has begun.';
  const [verb, command] = hasSignals ? ['Interrupt', 'interruptRun'] : ['Kill', 'killRun'];
  const argument = encodeURIComponent(JSON.stringify([{ runId: run.id }]));
  const title = `Stopping. ${text} [${verb}…](command:helmfileWorkspace.${command}?${argument})`;
  const isStopping = () => !run.isOver && run.ending === 'wind-down';
  void window.withProgress({ location: ProgressLocation.Notification, title }, async () => {
    if (!isStopping()) return;
    await new Promise<void>((resolve) => {
      const subscription = run.onDidChange(() => {
        if (isStopping()) return;
        subscription.dispose();
        resolve();
      });
    });
  });
}

export function announceResult(run: Run): void {
  const { tone, text } = summarize(run);
  const node: RunsNode = { kind: 'run', run };
  const headline = `${run.plan.intent.environment}: ${text}.`;
  const output = { 'Show Output': commandButton('showOutput', node) };
  if (tone === 'success') return void showInfo(headline);

  const open = unfinished(run);
  const stuck = open.filter((subject) => run.progressOf(subject).stuck);
  const troubled = open.find((one) => run.progressOf(one).phase === 'failed') ?? open[0];
  const reason =
    troubled && !run.ending ? run.progressOf(troubled).detail : (run.problems[0] ?? '');
  const left = run.plan.subjects.find((subject) => run.progressOf(subject).leftovers?.length);
  const tested = open.find((subject) => run.progressOf(subject).tests?.length);
  const buttons: Buttons = {
    ...(tested && {
      'Show Tests': commandButton('showRun', { kind: 'runRelease', run, subject: tested }),
    }),
    ...(left && {
      'Show Leftovers': commandButton('showRun', { kind: 'runRelease', run, subject: left }),
    }),
    ...(takeBackOf(run) && { 'Take Fields Back…': commandButton('takeFieldsBack', node) }),
    ...(stuck.length > 0
      ? { 'Recover…': commandButton('recover', node) }
      : troubled && helpFor(run, troubled)),
    ...output,
  };
  const sentence = adviceFor(reason)?.sentence;
  // The advice for a conflict has all that Helm's own words say.
  const cut = conflictsIn(reason).length > 0 ? '' : shortened(onOneLine(reason), 300);
  const cause =
    left && troubled && run.progressOf(troubled).phase !== 'failed'
      ? []
      : [sentence, sentence && cut ? `(${cut})` : cut];
  const message = [headline, ...cause].filter(Boolean).join(' ');
  void (tone === 'error' ? showError : showWarning)(message, buttons);
}

function helpFor(run: Run, subject: Subject): Buttons {
  const node: RunsNode = { kind: 'run', run };
  const { declaration } = subject.release ?? {};
  const retry = { 'Retry Failed': commandButton('retryFailed', node) };
  switch (adviceFor(run.progressOf(subject).detail)?.help) {
    case 'recover':
      return { 'Recover…': commandButton('recover', node) };
    case 'retry-serially':
      return { 'Retry Failed One at a Time': commandButton('retryFailedOneAtATime', node) };
    case 'check-setup':
      return { 'Check Setup': commandButton('checkSetup') };
    case 'allow-context':
      return { ...settingButton('guards.extraContexts'), ...retry };
    case 'open-declaration':
      return declaration ? { 'Open Declaration': () => showPlace(declaration), ...retry } : retry;
    case 'retry':
    case undefined:
      return retry;
  }
}

function activityOf(session: Session, run: Run): string {
  if (run.state === 'queued') return describeRun(session.runs, run);
  const { subjects } = run.plan;
  const ended = subjects.filter((subject) => hasEnded(run.progressOf(subject))).length;
  const slow = subjects.find((subject) => run.progressOf(subject).isHeldUp);
  return [
    subjects.length > 1 && `${ended} of ${subjects.length}`,
    slow && `${slow.target.name} is ${describeProgress(run.progressOf(slow))}`,
  ]
    .filter(Boolean)
    .join('; ');
}
