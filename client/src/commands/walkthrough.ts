// Opens the walkthrough, and tells it when its last step has been done.
import { setTimeout as delay } from 'node:timers/promises';
import { commands } from 'vscode';
import { changesOf, isSyncing } from '../plan/model/plan';
import type { Run } from '../run/run';
import type { Session } from '../session/session';
import { setContextKey } from '../ui/context-keys';

/** The editor gives itself five seconds to register an extension's walkthroughs. */
const [mostAttempts, pause] = [55, 100];

/**
 * The editor reads the walkthroughs of extensions only when it first needs one, and takes a moment.
 * Until then it opens its own in place of ours, and it never ticks a step for a context key that
 * was set before. Marking a step makes it start reading, and fails until it has finished.
 */
export function registerWalkthrough(session: Session): void {
  const id = `${session.context.extension.id}#start`;
  const mark = (step: string, isDone: boolean) =>
    commands
      .executeCommand(`welcome.markStep${isDone ? 'Complete' : 'Incomplete'}`, `${id}#${step}`)
      .then(
        () => true,
        () => false,
      );

  session.command('openWalkthrough', async () => {
    for (let attempt = 0; attempt < mostAttempts; attempt++) {
      if (await mark('helmfile', false)) break;
      await delay(pause);
    }
    if (session.deployments.entries.length > 0) await mark('helmfile', true);
    if (session.connection.connected) await mark('connect', true);
    await commands.executeCommand('workbench.action.openWalkthrough', id);
  });

  const untilSynced = session.runs.onDidChange(() => {
    if (!session.runs.runs.some(hasSynced)) return;
    untilSynced.dispose();
    setContextKey('hasSynced', true);
    void mark('sync', true);
  });
  session.own(untilSynced);
}

function hasSynced(run: Run): boolean {
  if (!run.isOver || !isSyncing(run.plan.intent.operation)) return false;
  return changesOf(run.plan).some(
    ({ subject, goal }) => goal === 'deployed' && run.progressOf(subject).phase === 'done',
  );
}
