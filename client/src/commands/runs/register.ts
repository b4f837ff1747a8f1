// Registers the commands and views of runs.
import { releaseVerbs } from '../../plan/model/plan';
import type { Session } from '../../session/session';
import { registerLeftoverRows } from '../../views/runs/leftover-rows';
import { RunOutput } from '../../views/runs/output';
import { registerRunNotes } from '../../views/runs/row-notes';
import { followShownLeftovers } from '../../views/runs/shown-leftovers';
import { registerRunsView } from '../../views/runs/view';
import { registerRunControl } from './control';
import { registerEarlierRuns } from './earlier-runs';
import { registerLeftoverCommands } from './leftovers';
import { updateLockFile } from './lock-file';
import { recover } from './recover';
import { runVerb, uninstall } from './start';
import { registerTasks } from './tasks';

/** Everything that changes a cluster, and the views that follow it. */
export function registerRuns(session: Session): void {
  const output = new RunOutput(session.runs);
  session.own(output);

  for (const verb of releaseVerbs)
    session.command(verb, async (...args) => void (await runVerb(session, verb, args)));
  session.command('updateLockFile', async (...args) => void (await updateLockFile(session, args)));
  session.command('uninstall', (...args) => uninstall(session, args));
  session.command('recover', (...args) => recover(session, args));
  registerRunControl(session);
  registerLeftoverCommands(session);
  registerTasks(session, output);
  registerEarlierRuns(session);
  followShownLeftovers(session, registerRunsView(session));
  registerRunNotes(session);
  registerLeftoverRows(session);
}
