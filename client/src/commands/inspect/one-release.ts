// Turns a command's arguments into exactly one release, and asks where they give none or several.
import type { Session } from '../../session/session';
import { parseArguments } from '../choosing/arguments';
import { pickRelease } from '../choosing/pickers';
import { chooseReleases, deploymentOf } from '../choosing/releases';

export async function releaseOf(session: Session, args: unknown[], title: string) {
  const asked = parseArguments(args).kind !== 'none';
  const [chosen] = asked ? await chooseReleases(session, args, title) : [];
  const deployment = chosen?.deployment ?? (await deploymentOf(session, [], title));
  return { deployment, release: await pickRelease(title, (chosen ?? deployment).releases) };
}
