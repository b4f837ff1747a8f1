// The quick picks that ask for an entry file or for releases, when a command was given none.
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { counted } from '../../../../common/src/wording';
import { loadFailureOf } from '../../plan/steps/inputs';
import type { Session } from '../../session/session';
import { commandButton, Refusal } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne, pickSeveral } from '../../ui/prompts';
import { parseArguments } from './arguments';

import { askForSelectors } from './selector-box';

export function noStateFile(): Refusal {
  return new Refusal('This workspace has no helmfile state file.', {
    'New Helmfile': commandButton('newHelmfile'),
  });
}

/** The only entry file, or the one that the user picks. */
export async function pickEntry(session: Session, title: string): Promise<string> {
  await session.deployments.ready();
  const items = session.deployments.entries.map(({ summary }) => ({
    label: plainLabel(session.nameOf(summary.file)),
    description: plainLabel(summary.environment),
    file: summary.file,
  }));
  if (!items[0]) throw noStateFile();
  return (await pickOne(items, { title, placeHolder: 'Choose an entry file' })).file;
}

/** From the palette, some commands are about a whole entry file. Gives the arguments that say so. */
export async function orWholeFile(session: Session, args: unknown[], title: string) {
  return parseArguments(args).kind === 'none' ? [{ file: await pickEntry(session, title) }] : args;
}

/** What the user picked. Neither field is set when it is the whole file. */
interface PickedReleases {
  keys?: string[];
  selectors?: string[];
}

interface ReleaseItem extends QuickPickItem {
  choose?: () => PickedReleases | undefined | Promise<PickedReleases | undefined>;
}

/** One release, several, all of them, or those that a selector matches. */
export async function pickReleases(
  session: Session,
  deployment: Deployment,
  command: string,
): Promise<PickedReleases | undefined> {
  const releases = deployment.releases.filter((release) => release.enabled);
  const file = session.nameOf(deployment.entry);
  if (releases.length === 0 && deployment.gaps.length === 0) {
    throw new Refusal(
      loadFailureOf(deployment) ?? `${file} has no enabled release in "${deployment.environment}".`,
    );
  }

  const title = `${command}: ${file}, ${deployment.environment}`;
  const several = async () => {
    const options = { title, placeHolder: 'Tick the releases', matchOnDescription: true };
    const ticked = await pickSeveral(releases.map(itemOf), options);
    return { keys: ticked.map(({ release }) => release.key) };
  };
  const bySelector = async () => {
    const selectors = await askForSelectors(session, [deployment], { title });
    return selectors && { selectors };
  };
  const ways: ReleaseItem[] = [
    { label: '$(checklist) Choose several…', choose: several },
    { label: '$(filter) Type a selector…', choose: bySelector },
    {
      label: '$(layers) All releases',
      description: counted(releases.length, 'release'),
      choose: () => ({}),
    },
  ];
  const singles = releases.map((release) => ({
    ...itemOf(release),
    choose: () => ({ keys: [release.key] }),
  }));
  const picked = await window.showQuickPick<ReleaseItem>(
    [...ways, { label: 'One release', kind: QuickPickItemKind.Separator }, ...singles],
    { title, placeHolder: 'Choose releases', matchOnDescription: true },
  );
  return picked?.choose?.();
}

/** For a command that works on exactly one release. */
export async function pickRelease(title: string, releases: Release[]): Promise<Release> {
  if (!releases[0]) throw new Refusal(`${title}: there is no release to choose.`);
  const options = { title, placeHolder: 'Choose a release', matchOnDescription: true };
  return (await pickOne(releases.map(itemOf), options)).release;
}

function itemOf(release: Release) {
  const notes = [release.namespace, release.kubeContext, !release.installed && 'installed: false'];
  return {
    label: plainLabel(release.name),
    description: plainLabel(notes.filter(Boolean).join(' · ')),
    release,
  };
}
