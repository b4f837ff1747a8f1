// Update Lock File, which runs `helmfile deps` on an entry file.
import { verbs } from '../../plan/titles';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { usedEnvironments } from '../../views/environments/loading';
import { parseArguments } from '../choosing/arguments';
import { chooseReleases, deploymentOf } from '../choosing/releases';
import { defaultOptions } from './settings';
import { startRun, type RunHooks } from './start';

const { title } = verbs.deps;

export async function updateLockFile(session: Session, args: unknown[], hooks?: RunHooks) {
  session.requireTrust('Updating a lock file');
  const request = parseArguments(args);
  if (request.kind === 'argument' && request.argument.selectors?.length) {
    throw new Refusal(
      `${title} takes no "selectors": helmfile would drop the other releases from the lock file.`,
    );
  }
  // A quick fix names its environment, which need not be the selected one.
  const [chosen] = request.kind === 'none' ? [] : await chooseReleases(session, args, title);
  const { entry, environment } = chosen?.deployment ?? (await deploymentOf(session, [], title));
  const pathsIn = (one: string) =>
    session.server.request('helmfile/lockPaths', { entry, environment: one });
  const lockPaths = await pathsIn(environment);
  const otherEnvironments: string[] = [];
  for (const other of await usedEnvironments(session, entry)) {
    const paths = other === environment ? [] : await pathsIn(other);
    if (paths.some((path) => lockPaths.includes(path))) otherEnvironments.push(other);
  }
  const common = { entry, environment, options: defaultOptions('deps') };
  return startRun(session, { operation: 'deps', ...common, otherEnvironments, lockPaths }, hooks);
}
