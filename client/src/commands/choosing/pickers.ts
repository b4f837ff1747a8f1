// The quick picks that ask for an entry file or for releases, when a command was given none.
import { commands, QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { Deployment, Release } from '../../../../common/src/protocol';
import { counted } from '../../../../common/src/wording';
import type { Session } from '../../session/session';
import { Refusal } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';

export interface PickerOptions {
  /** The picker's title: `Sync`. */
  title: string;
  /** Narrows what the picker offers, as for a command that only applies to stuck releases. */
  offer?: (release: Release, deployment: Deployment) => boolean;
  /** Said when `offer` leaves nothing. */
  nothingOffered?: string;
}

import { askForSelectors } from './selector-box';

export function noStateFile(): Refusal {
  return new Refusal('This workspace has no helmfile state file.', {
    'New Helmfile': () => commands.executeCommand('helmfileWorkspace.newHelmfile'),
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
  options: PickerOptions,
): Promise<PickedReleases | undefined> {
  const { offer } = options;
  const releases = deployment.releases.filter((release) =>
    offer ? offer(release, deployment) : release.enabled,
  );
  if (releases.length === 0 && (offer || deployment.gaps.length === 0)) {
    throw new Refusal(whyNothing(session, deployment, options));
  }

  const title = `${options.title}: ${session.nameOf(deployment.entry)}, ${deployment.environment}`;
  const ways: ReleaseItem[] = [
    {
      label: '$(checklist) Choose several…',
      choose: () => pickSeveral(title, releases),
    },
    {
      label: '$(layers) All releases',
      description: counted(releases.length, 'release'),
      choose: () => (offer ? { keys: releases.map((release) => release.key) } : {}),
    },
  ];
  if (!offer) {
    ways.splice(1, 0, {
      label: '$(filter) Type a selector…',
      choose: async () => {
        const selectors = await askForSelectors(session, [deployment], { title });
        return selectors && { selectors };
      },
    });
  }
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

async function pickSeveral(title: string, releases: Release[]) {
  const picked = await window.showQuickPick(releases.map(itemOf), {
    title,
    placeHolder: 'Tick the releases',
    canPickMany: true,
    matchOnDescription: true,
  });
  return picked?.length ? { keys: picked.map(({ release }) => release.key) } : undefined;
}

function itemOf(release: Release) {
  const notes = [release.namespace, release.kubeContext, !release.installed && 'installed: false'];
  return {
    label: plainLabel(release.name),
    description: plainLabel(notes.filter(Boolean).join(' · ')),
    release,
  };
}

function whyNothing(session: Session, deployment: Deployment, options: PickerOptions): string {
  const file = session.nameOf(deployment.entry);
  const [failure] = deployment.failures;
  if (failure) return `helmfile could not load ${file}. Fix it first: ${failure.message}`;
  return options.nothingOffered ?? `${file} has no enabled release in "${deployment.environment}".`;
}
