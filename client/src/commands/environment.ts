// The Select Environment command, which remembers an environment for each entry file.
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { EntrySummary } from '../../../common/src/protocol';
import { counted } from '../../../common/src/wording';
import { mayLackEnvironments } from '../session/deployments';
import type { Session } from '../session/session';
import { plainLabel } from '../ui/plain-text';
import { entryOfRow, parseArguments } from './choosing/arguments';
import { noStateFile } from './choosing/pickers';
import { chooseReleases } from './choosing/releases';

interface EnvironmentItem extends QuickPickItem {
  pick?: { environment: string; files: string[] };
  /** The entry file for which the user would rather type a name. */
  typeFor?: string;
}

export function registerEnvironmentPicker(session: Session): void {
  session.command('selectEnvironment', async (...args) => {
    const pick = await chosenEnvironment(session, args);
    if (!pick) return;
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
  const incomplete = new Set(
    session.deployments.entries
      .filter(({ latest }) => mayLackEnvironments(latest))
      .map(({ summary }) => summary),
  );
  const allItemsOf = (summary: EntrySummary, name = ''): EnvironmentItem[] => [
    ...itemsOf(summary, name),
    ...(incomplete.has(summary)
      ? [{ label: '$(edit) Type a name…', description: name, typeFor: summary.file }]
      : []),
  ];
  const items =
    summaries.length === 1
      ? allItemsOf(summaries[0])
      : [
          ...sharedItems(summaries),
          ...summaries.flatMap((summary) => {
            const name = plainLabel(session.nameOf(summary.file));
            const separator = { label: name, kind: QuickPickItemKind.Separator };
            return [separator, ...allItemsOf(summary, name)];
          }),
        ];
  const picked = await window.showQuickPick<EnvironmentItem>(items, {
    title,
    placeHolder: 'The tree, the hints and runs follow this environment',
    matchOnDescription: true,
  });
  if (!picked?.typeFor) return picked?.pick;
  const prompt = 'The file does not load, so it may have more environments than were listed.';
  const environment = (await window.showInputBox({ title, prompt }))?.trim();
  return environment ? { environment, files: [picked.typeFor] } : undefined;
}

function itemsOf(summary: EntrySummary, name = ''): EnvironmentItem[] {
  // helmfile always has a default environment, declared or not.
  return [...new Set([...summary.environments, 'default'])].map((environment) => ({
    label: plainLabel(environment),
    description: [name, environment === summary.environment && 'current']
      .filter(Boolean)
      .join(' · '),
    pick: { environment, files: [summary.file] },
  }));
}

/** An environment that several entry files have can be picked for all of them at once. */
function sharedItems(summaries: EntrySummary[]): EnvironmentItem[] {
  const names = new Set(summaries.flatMap(({ environments }) => environments));
  return [...names].flatMap((environment) => {
    const files = summaries.filter((s) => s.environments.includes(environment)).map((s) => s.file);
    const description = `for ${counted(files.length, 'entry file')}`;
    return files.length > 1
      ? [{ label: plainLabel(environment), description, pick: { environment, files } }]
      : [];
  });
}
