// The Select Environment command, which remembers an environment for each entry file.
import type { Session } from '../session/session';
import { setContextKey } from '../ui/context-keys';
import { entryOfRow, parseArguments } from './choosing/arguments';
import { pickEnvironment } from './choosing/environment-picker';
import { noStateFile } from './choosing/pickers';
import { chooseReleases } from './choosing/releases';

export function registerEnvironmentPicker(session: Session): void {
  session.command('selectEnvironment', async (...args) => {
    const pick = await chosenEnvironment(session, args);
    if (!pick) return;
    setContextKey('hasPickedEnvironment', true);
    const picks = pick.files.map((file) => [file, pick.environment] as const);
    const environments = session.stored.slot('environments');
    await environments.set({ ...environments.get(), ...Object.fromEntries(picks) });
    await session.deployments.reload();
  });
}

async function chosenEnvironment(session: Session, args: unknown[]) {
  await session.deployments.ready();
  const title = 'Select Environment';
  const request = parseArguments(args);
  if (request.kind === 'argument' && request.argument.environment !== undefined) {
    const chosen = await chooseReleases(session, args, title);
    const files = chosen.map(({ deployment }) => deployment.entry);
    return { environment: request.argument.environment, files };
  }

  const row = entryOfRow(args[0]);
  const summaries = session.deployments.entries
    .map(({ summary }) => summary)
    .filter(({ file }) => row === undefined || file === row);
  if (!summaries[0]) throw noStateFile();
  return pickEnvironment(session, summaries, title);
}
