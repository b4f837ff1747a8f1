// Loads an entry file in each environment that it uses.
import type { Deployment } from '../../../../common/src/protocol';
import type { Session } from '../../session/session';

/** In the order of their declaration. None where the entry has gone. */
export async function usedEnvironments({ deployments, server }: Session, entry: string) {
  await deployments.ready();
  const loaded = deployments.entries.find(({ summary }) => summary.file === entry);
  if (!loaded) return [];
  const used = await server.request('helmfile/usedEnvironments', { entry });
  return loaded.summary.environments.filter((environment) => used.includes(environment));
}

export async function loadEnvironments(session: Session, entry: string): Promise<Deployment[]> {
  const loaded: Deployment[] = [];
  // One is loaded after another, so that the server can answer a keystroke in between.
  for (const environment of await usedEnvironments(session, entry))
    loaded.push(await session.deployments.load(entry, environment));
  return loaded;
}
