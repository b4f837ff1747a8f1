// Asks for another environment that declares the same release.
import { CancellationError, window } from 'vscode';
import type { ChartTarget } from '../../../../common/src/chart-protocol';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';
import { loadEnvironments } from '../../views/environments/loading';
import { matchReleases, type Declared } from '../../views/environments/matching';

/** A lone other environment is taken without asking, unless `alwaysAsks`. */
export async function pickCounterpart(
  session: Session,
  own: Declared,
  { title, alwaysAsks = false }: { title: string; alwaysAsks?: boolean },
): Promise<Declared> {
  const { entry, environment } = own.deployment;
  const loaded = await loadEnvironments(session, entry);
  // The same list as the table's gives the same rows.
  const all = loaded.some((one) => one.environment === environment)
    ? loaded
    : [...loaded, own.deployment];
  const isHere = ({ deployment }: Declared) => deployment.environment === environment;
  const row = matchReleases(all).find((one) =>
    one.some((declared) => isHere(declared) && declared.release.key === own.release.key),
  );
  const items = (row ?? [])
    .filter((other) => !isHere(other))
    .map((other) => ({
      label: plainLabel(other.deployment.environment),
      description: plainLabel(`${other.release.id} ${other.release.version}`),
      other,
    }));
  if (items.length === 0)
    throw new Refusal(`No environment other than ${environment} declares ${own.release.name}.`);
  const options = { title: plainLabel(title), placeHolder: 'Choose an environment' };
  const picked = await (alwaysAsks
    ? window.showQuickPick(items, options)
    : pickOne(items, options));
  if (!picked) throw new CancellationError();
  return picked.other;
}

export function targetOf({ deployment: { entry, environment }, release }: Declared): ChartTarget {
  return { entry, environment, release: release.key };
}
