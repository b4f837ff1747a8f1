// Registers the commands and views of runs.
import { Leftovers } from '../../recovery/leftovers';
import type { Run } from '../../run/run';
import type { Session } from '../../session/session';
import { registerLeftoverRows } from '../../views/runs/leftover-rows';
import { RunOutput } from '../../views/runs/output';
import { registerRunNotes } from '../../views/runs/row-notes';
import { registerRunsView } from '../../views/runs/view';
import { registerRunControl } from './control';
import { registerEarlierRuns } from './earlier-runs';
import { registerLeftoverCommands } from './leftovers';
import { recover } from './recover';

import { runVerb, uninstall } from './start';
import { registerTasks } from './tasks';

/** Everything that changes a cluster, and the views that follow it. */
export function registerRuns(session: Session): void {
  const storage = session.stored.slot('runs.leftovers');
  const leftovers = new Leftovers(() => session.clusters(), storage);
  const output = new RunOutput(session.runs);
  const recorded = new WeakSet<Run>();
  session.own(
    output,
    session.runs.onDidChange(() => {
      for (const run of session.runs.runs.filter((one) => one.isOver && !recorded.has(one))) {
        recorded.add(run);
        leftovers.record(run);
      }
    }),
  );

  session.command('sync', async (...args) => void (await runVerb(session, 'sync', args)));
  session.command('destroy', async (...args) => void (await runVerb(session, 'destroy', args)));
  session.command('uninstall', (...args) => uninstall(session, args));
  session.command('recover', (...args) => recover(session, args));
  registerRunControl(session);
  registerLeftoverCommands(session, leftovers);
  registerTasks(session, output);
  registerEarlierRuns(session);
  registerRunsView(session, leftovers);
  registerRunNotes(session, leftovers);
  registerLeftoverRows(session, leftovers);
}
