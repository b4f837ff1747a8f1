// Chooses the releases for the commands that run `helmfile template` or `helmfile lint`.
import { CancellationError } from 'vscode';
import type { Deployment } from '../../../../common/src/protocol';
import { decisiveUnknown } from '../../plan/steps/inputs';
import { loadedOrAsked } from '../../session/resolve';
import type { Session } from '../../session/session';
import { saveInputs } from '../../session/unsaved';
import { Refusal } from '../../ui/notifications';
import { chooseReleasesToRun, type ChosenReleases } from '../choosing/releases';

/** The enabled releases that a command was run on, as helmfile will find them on disk. */
export async function releasesToRender(
  session: Session,
  args: unknown[],
  title: string,
): Promise<ChosenReleases[]> {
  session.requireTrust('Running helmfile');
  const selection: ChosenReleases[] = [];
  for (const chosen of await chooseReleasesToRun(session, args, title)) {
    const deployment = await settle(session, chosen);
    // The choice is made again in the newer load.
    const { whole, selectors } = chosen;
    const keys = new Set(
      selectors
        ? (await session.deployments.select(deployment, selectors)).matched
        : chosen.releases.map(({ key }) => key),
    );
    const releases = deployment.releases.filter(
      ({ key, enabled }) => enabled && (whole || keys.has(key)),
    );
    if (releases.length > 0) selection.push({ ...chosen, deployment, releases });
  }
  if (selection.length === 0) throw new Refusal(`${title}: no enabled release is chosen.`);
  return selection;
}

/** `api`, or `3 releases`. */
export function nameOfSelection(selection: ChosenReleases[]): string {
  const releases = selection.flatMap((chosen) => chosen.releases);
  return releases.length === 1 && releases[0] ? releases[0].name : `${releases.length} releases`;
}

/** Saves what is unsaved, and asks helmfile where the files alone do not say which releases there are. */
async function settle(
  session: Session,
  { deployment: chosen, releases, whole, selectors }: ChosenReleases,
): Promise<Deployment> {
  await saveInputs(session, chosen);
  // Saving may have changed a file, which ends an earlier answer of helmfile's.
  await loadedOrAsked(session, await session.deployments.load(chosen.entry, chosen.environment));
  const deployment = await session.deployments.withSecrets(chosen);
  const open =
    ((whole || selectors) && deployment.gaps.length > 0) || releases.some(decisiveUnknown);
  if (!open) return deployment;
  if (!(await session.resolveUnknowns(deployment))) throw new CancellationError();
  return session.deployments.withSecrets(deployment);
}
