// Makes the rows of the releases tree say what runs are doing to them, and what they left behind.
import { listed } from '../../../../common/src/wording';
import { titleOf, verbs } from '../../plan/titles';
import { describeProgress } from '../../run/execution/progress';
import { labelOf, reasonOf } from '../../run/removal/leftover';
import type { Session } from '../../session/session';
import { shownLeftovers } from './shown-leftovers';

export function registerRunNotes(session: Session): void {
  const { live, runs, leftovers } = session;
  live.addNotes(({ target }) => {
    const run = target && runs.runOf(target);
    const progress = target && runs.progressOf(target);
    if (!run || !progress) return undefined;
    const detail = `${titleOf(run.plan)}: ${describeProgress(progress)}.`;
    const { doing } = verbs[run.plan.intent.operation];
    if (progress.phase === 'running') return { kind: 'running', text: doing, detail };
    const text = run.state === 'queued' ? 'queued' : 'waiting';
    return progress.phase === 'waiting' ? { kind: 'waiting', text, detail } : undefined;
  });
  live.addNotes((row) => {
    const left = shownLeftovers(session, row.target);
    if (left.length === 0) return undefined;
    const detail = `${listed(
      left.map((one) => `${labelOf(one)} (${reasonOf(one)})`),
      4,
    )}.`;
    const unchecked = left.every(({ cause }) => cause === 'unchecked');
    const text = `${left.length} ${unchecked ? 'not checked' : 'left behind'}`;
    return { kind: 'leftBehind', text, detail, attention: true };
  });
  session.own(
    runs.onDidChange(() => live.refresh()),
    leftovers.onDidChange(() => live.refresh()),
  );
}
