// Turns a command's arguments into freshly loaded releases, and asks the user where there are none.
import { isAbsolute, relative, resolve } from 'node:path';
import { CancellationError, workspace } from 'vscode';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { loadFailureOf, noLongerDeclared } from '../../plan/steps/inputs';
import { mayLackEnvironments } from '../../session/deployments';
import { loadedOrAsked } from '../../session/resolve';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { entryOfRow, parseArguments, type CommandArgument } from './arguments';
import { noStateFile, pickEntry, pickReleases } from './pickers';

/** Releases of one entry file that the user chose, freshly loaded. */
export interface ChosenReleases {
  deployment: Deployment;
  /** Chosen rows may be disabled ones; a selector gives the enabled ones whose labels match. */
  releases: Release[];
  /** The user chose the file as a whole, and not these releases. */
  whole: boolean;
  /** Set where the user gave selectors, and not rows. */
  selectors?: string[];
  /** Set where it depends on an unknown whether the selectors match some of `releases`. */
  undecided?: boolean;
}

/**
 * Turns a command's arguments into releases, one item for each entry file. They may be rows of the
 * tree, a code lens's, a key binding's `{file, environment, selectors}`, or none, which asks.
 * Throws a `Refusal` for a bad argument, and a `CancellationError` when the user backs out.
 */
export function chooseReleases(session: Session, args: unknown[], title: string) {
  return choose(session, args, title, (entry, environment) =>
    session.deployments.load(entry, environment),
  );
}

/** As `chooseReleases`, for a command that runs helmfile. It offers to ask helmfile where our load fails. */
export function chooseReleasesToRun(session: Session, args: unknown[], title: string) {
  return choose(session, args, title, async (entry, environment) =>
    loadedOrAsked(session, await session.deployments.load(entry, environment)),
  );
}

type Loader = (entry: string, environment?: string) => Promise<Deployment>;

async function choose(
  session: Session,
  args: unknown[],
  title: string,
  load: Loader,
): Promise<ChosenReleases[]> {
  await session.deployments.ready();
  const request = parseArguments(args);
  switch (request.kind) {
    case 'invalid':
      throw new Refusal(`${title}: ${request.problem}`);
    case 'rows': {
      // One entry is loaded after another, since each may show a dialog.
      const chosen: ChosenReleases[] = [];
      for (const { entry, environment, keys } of request.choices)
        chosen.push(byKeys(await load(entry, environment), keys));
      return chosen;
    }
    case 'argument':
      return [await byArgument(session, request.argument, load)];
    case 'none': {
      const deployment = await load(await pickEntry(session, title));
      const picked = await pickReleases(session, deployment, title);
      if (!picked) throw new CancellationError();
      return [
        picked.selectors
          ? await bySelectors(session, deployment, picked.selectors)
          : byKeys(deployment, picked.keys),
      ];
    }
  }
}

/** For a command that works on an entry file as a whole. */
export async function deploymentOf(session: Session, args: unknown[], title: string) {
  const entry = entryOfRow(args[0]);
  if (entry === undefined && parseArguments(args).kind !== 'none') {
    const [chosen] = await chooseReleases(session, args, title);
    if (chosen) return chosen.deployment;
  }
  return session.deployments.load(entry ?? (await pickEntry(session, title)));
}

function byKeys(deployment: Deployment, keys: string[] | undefined): ChosenReleases {
  if (!keys) return { deployment, releases: deployment.releases, whole: true };
  const wanted = new Set(keys);
  const releases = deployment.releases.filter((release) => wanted.has(release.key));
  if (releases.length < wanted.size)
    throw new Refusal(loadFailureOf(deployment) ?? noLongerDeclared);
  return { deployment, releases, whole: false };
}

async function bySelectors(
  session: Session,
  deployment: Deployment,
  selectors: string[],
): Promise<ChosenReleases> {
  if (selectors.length === 0) return byKeys(deployment, undefined);
  const selection = await session.deployments.select(deployment, selectors);
  if (selection.error) throw new Refusal(selection.error);
  const keys = [...selection.matched, ...selection.undecided];
  if (keys.length === 0 && deployment.gaps.length === 0 && deployment.failures.length === 0) {
    throw new Refusal(
      `No release matches ${selectors.join(' or ')} in "${deployment.environment}".`,
    );
  }
  return { ...byKeys(deployment, keys), selectors, undecided: selection.undecided.length > 0 };
}

async function byArgument(
  session: Session,
  argument: CommandArgument,
  load: Loader,
): Promise<ChosenReleases> {
  const { summary, latest } = entryNamed(session, argument.file);
  const environment = argument.environment ?? summary.environment;
  const isKnown = environment === 'default' || summary.environments.includes(environment);
  if (!isKnown && !mayLackEnvironments(latest)) {
    const known = summary.environments.join(', ');
    throw new Refusal(
      `${session.nameOf(summary.file)} has no environment "${environment}". It has: ${known}.`,
    );
  }
  const deployment = await load(summary.file, environment);
  return bySelectors(session, deployment, argument.selectors ?? []);
}

/** Without a name, the only entry file, or else the only one at the top of a workspace folder. */
function entryNamed(session: Session, file: string | undefined) {
  const { entries } = session.deployments;
  const folders = (workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  const isAt = (path: string, name: string) =>
    (isAbsolute(name) ? [name] : folders.map((folder) => resolve(folder, name))).some(
      (candidate) => relative(candidate, path) === '',
    );
  // An entry that was found by its content is meant only where no other has helmfile's own name.
  const named = entries.filter(({ summary }) => !summary.orphan);
  const among = file === undefined && named.length > 0 ? named : entries;
  const found = among.filter(({ summary }) =>
    file === undefined ? among.length === 1 || isAt(summary.cwd, '.') : isAt(summary.file, file),
  );
  if (found[0] && found.length === 1) return found[0];

  if (entries.length === 0) throw noStateFile();
  const names = entries.map(({ summary }) => session.nameOf(summary.file)).join(', ');
  throw new Refusal(
    file !== undefined && found.length === 0
      ? `"${file}" is not an entry file of this workspace. These are: ${names}.`
      : `Say which entry file is meant, with "file" in the argument: ${names}.`,
  );
}
