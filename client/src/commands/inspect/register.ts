// Registers the rows and commands that look into a release, around the one viewer that they share.
import type { Session } from '../../session/session';
import { Viewer } from '../../ui/viewer';
import { registerChartFiles } from '../../views/editor/chart-files';
import { addHistoryRows } from '../../views/inspect/history';
import { addObjectRows } from '../../views/inspect/objects';
import { registerChangeCommands } from './changes';
import { registerEffectiveValues } from './effective-values';
import { registerLiveManifests } from './live-manifests';
import { registerObjectCommands } from './objects';
import { registerRenderingCommands } from './rendering';
import { registerRevisionCommands } from './revisions';

/** What is running under a release, its history, its values and chart, and what a sync would change. */
export function registerInspecting(session: Session): Viewer {
  const viewer = new Viewer(session.documents);
  session.own(
    viewer,
    session.connection.onDidChange(() => {
      if (!session.connection.connected) viewer.stopFollowing();
    }),
  );
  session.command('revealSecrets', () => viewer.setRevealed(true));
  session.command('hideSecrets', () => viewer.setRevealed(false));
  session.command('syncPreviewed', () => viewer.takeOfferNamed('sync'));
  session.command('backToPlan', () => viewer.takeOfferNamed('plan'));
  session.command('rollBackAsCompared', () => viewer.takeOfferNamed('rollBack'));
  addObjectRows(session);
  addHistoryRows(session);
  registerObjectCommands(session, viewer);
  registerRevisionCommands(session, viewer);
  registerChangeCommands(session, viewer);
  registerRenderingCommands(session, viewer);
  registerLiveManifests(session, viewer);
  registerEffectiveValues(session, viewer);
  registerChartFiles(session);
  return viewer;
}
