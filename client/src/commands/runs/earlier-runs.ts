// Takes up the runs that were under way when the window last closed.
import { setTimeout as delay } from 'node:timers/promises';
import { ProgressLocation, window, workspace } from 'vscode';
import { listed } from '../../../../common/src/wording';
import { nameOf } from '../../plan/model/plan';
import { titleOf } from '../../plan/titles';
import { membersOf } from '../../programs/process-group';
import { takeUnseenResult } from '../../run/keeper/keeper';
import { Run } from '../../run/run';
import type { Session } from '../../session/session';
import type { UnfinishedRun } from '../../session/stored-state';
import { showInfo, showWarning } from '../../ui/notifications';
import { plainMessage } from '../../ui/plain-text';
import { messageOf } from '../../util/untyped';
import { announceResult, showProgress } from './notifications';
import { hostOf } from './settings';

/** A run outlives its window, so each is noted in the workspace's state for the next window to find. */
export function registerEarlierRuns(session: Session): void {
  const slot = session.stored.slot('runs.unfinished');
  const earlier = new Set(slot.get());
  let written = JSON.stringify([...earlier]);
  const store = () => {
    const current = session.runs.runs
      .filter(({ isOver }) => !isOver)
      .map(({ plan, processes, places }) => ({
        title: titleOf(plan),
        keeper: places,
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
    void takeUp(session, run)
      .catch((error: unknown) => session.log.error(messageOf(error)))
      .then(() => {
        earlier.delete(run);
        store();
      });
  }
}

async function takeUp(session: Session, unfinished: UnfinishedRun): Promise<void> {
  await delay(0);
  const { title, keeper } = unfinished;
  const run = keeper && workspace.isTrusted ? await Run.attach(hostOf(session), keeper) : undefined;
  if (run) {
    if (!run.isOver) showProgress(session, run);
    void session.runs.execute(run).then(() => announceResult(run));
    return;
  }
  const result = keeper && workspace.isTrusted ? await takeUnseenResult(keeper) : undefined;
  if (!result) return followProcesses(unfinished);
  void showInfo(`"${title}" ended while the window was closed: ${result.summary}.`);
  session.leftovers.recordUnseen(
    result,
    await session.deployments.load(result.entry, result.environment),
  );
}

/** For a run whose keeper has gone or is of another version: only its processes can be seen. */
async function followProcesses({ title, processes, keeper }: UnfinishedRun): Promise<void> {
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
  const outcome =
    keeper || processes.length > 0
      ? 'how that run ended is not known'
      : 'nothing more of it was started';
  void showWarning(
    `The window closed during "${title}", and ${outcome}. The tree shows where each release stands.`,
  );
}
