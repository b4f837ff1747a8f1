import type { RunHost } from '../../plan/model/host';
import type { Session } from '../../session/session';
import { guardSettings, verifyTimeout } from './settings';

export function hostOf(session: Session): RunHost {
  return {
    clusters: session.clusters(),
    programs: () => session.programs(),
    guards: guardSettings,
    load: (entry, environment) => session.deployments.load(entry, environment),
    verifyTimeout,
    keeperScript: session.context.asAbsolutePath('dist/keeper.js'),
  };
}
