import type { Host } from '../../runs/host';
import type { Session } from '../../session/session';
import { guardSettings, verifyTimeout } from './settings';

export function hostOf(session: Session): Host {
  return {
    clusters: session.clusters(),
    programs: () => session.programs(),
    guards: guardSettings,
    load: (entry, environment) => session.deployments.load(entry, environment),
    verifyTimeout,
    keeperScript: session.context.asAbsolutePath('dist/keeper.js'),
  };
}
