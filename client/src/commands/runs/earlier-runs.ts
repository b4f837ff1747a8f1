// Tells the user about runs that were under way when the window last closed.
import { setTimeout as delay } from 'node:timers/promises';
import { ProgressLocation, window } from 'vscode';
import { listed } from '../../../../common/src/wording';
import { nameOf } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { membersOf } from '../../programs/process-group';
import type { Session } from '../../session/session';
import type { UnfinishedRun } from '../../session/stored-state';
import { showWarning } from '../../ui/notifications';
import { plainMessage } from '../../ui/plain-text';

/** A run's processes outlive the window. The next window says so, and follows them to their end. */
export function registerEarlierRuns(session: Session): void {
  const slot = session.stored.slot('runs.unfinished');
  const earlier = new Set(slot.get());
  let written = JSON.stringify([...earlier]);
  const store = () => {
    const current = session.runs.runs
      .filter(({ isOver }) => !isOver)
      .map(({ plan, processes }) => ({
        title: titleOf(plan),
        processes: processes.map(({ group, subjects }) => ({
          group,
          releases: subjects.map(nameOf),
        })),
      }));
    const all = [...earlier, ...current];
    if (JSON.stringify(all) === written) return;
    written = JSON.stringify(all);
    void slot.set(all);
  };
  session.own(session.runs.onDidChange(store));
  for (const run of earlier) {
    void follow(run).then(() => {
      earlier.delete(run);
      store();
    });
  }
}

async function follow({ title, processes }: UnfinishedRun): Promise<void> {
  await delay(0);
  const alive = async () => {
    const members = await Promise.all(
      processes.map(({ group }) => membersOf(group).catch(() => [])),
    );
    // The number of a group that has ended can go to any other program.
    return processes.filter((_, index) => members[index]?.some(({ name }) => /helm/i.test(name)));
  };
  const running = await alive();
  if (running.length > 0) {
    const releases = listed(running.flatMap((one) => one.releases));
    const groups = listed(running.map(({ group }) => String(group)));
    const text = `"${title}" is still running from before the window closed, on ${releases} (process group ${groups}).`;
    const options = { location: ProgressLocation.Notification, title: plainMessage(text) };
    await window.withProgress(options, async () => {
      while ((await alive()).length > 0) await delay(1000);
    });
  }
  void showWarning(
    `The window closed during "${title}". What was running was left to finish, and nothing more was started or checked. The tree shows where each release stands.`,
  );
}
