// Show Changes Since…: asks for a revision, lists the releases that differ, and opens them as diffs.
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import { changeWords, extentOf, releaseText, tallyOf } from '../../../../common/src/change-wording';
import type { ChangeKind, ReleaseChange } from '../../../../common/src/changes-protocol';
import { groupBy } from '../../../../common/src/collections';
import { documentsOf } from '../../changes/documents';
import { Git, GitError } from '../../changes/git';
import { maskedReport } from '../../changes/masking';
import { readRevision } from '../../changes/revision';
import type { Session } from '../../session/session';
import { Refusal, showInfo, showWarning, withProgress } from '../../ui/notifications';
import { plainLabel } from '../../ui/plain-text';
import { pickOne } from '../../ui/prompts';
import type { Viewer } from '../../ui/viewer';

const title = 'Show Changes Since';

const icons: Record<ChangeKind, string> = {
  added: 'diff-added',
  enabled: 'diff-added',
  removed: 'diff-removed',
  disabled: 'diff-removed',
  moved: 'diff-renamed',
  changed: 'diff-modified',
  unknown: 'question',
};

/** `given` is a revision that a key binding names. */
export async function showChangesSince(session: Session, viewer: Viewer, given?: string) {
  session.requireTrust('Comparing with a revision');
  const { found, since } = await compare(session, given).catch((error: unknown) => {
    throw error instanceof GitError ? new Refusal(error.message) : error;
  });
  const { report, mask } = maskedReport(found);
  const { changes, problems, notes } = report;
  for (const text of [...problems, ...notes]) session.log.warn(text);
  const caveat = problems[0] ?? notes[0];
  if (caveat)
    void showWarning(`Not all could be compared. ${caveat}`, {
      'Show Log': () => session.log.show(),
    });
  if (changes.length === 0) {
    if (problems.length === 0) void showInfo(`No release has changed since ${since}.`);
    return;
  }

  // The list comes back through the notification, so that one release after another can be looked at.
  const list = async (): Promise<void> => {
    const picked = await window.showQuickPick(itemsOf(changes), {
      title: plainLabel(`Since ${since}: ${tallyOf(changes)}`),
      placeHolder: 'Choose a release to compare',
      matchOnDescription: true,
    });
    const [first, second] = picked?.changes ?? [];
    if (!picked?.changes || !first) return;
    const subject = second ? 'Changes' : `${first.name} in ${first.environment}`;
    const files = picked.changes.flatMap((change) => documentsOf(change, mask));
    await viewer.compare(`${subject} since ${since}`, files);
    if (!second && changes.length > 1)
      void showInfo(`Since ${since}: ${tallyOf(changes)}.`, { 'Back to the List': list });
  };
  await list();
}

async function compare(session: Session, given: string | undefined) {
  const { env } = session.programs();
  const top = await chooseRepository(session, env);
  const { name, since } = given
    ? { name: given, since: given }
    : await chooseBase(new Git(top, env));
  const found = await withProgress(`Comparing with ${since}`, async (signal) =>
    session.server.request('helmfile/changes', await readRevision(new Git(top, env, signal), name)),
  );
  return { found, since };
}

/** The top folder of the repository that holds the entries. It asks among several. */
async function chooseRepository(session: Session, env: Record<string, string>): Promise<string> {
  await session.deployments.ready();
  const tops = new Set<string>();
  let failure: unknown = new Refusal('This workspace has no helmfile to compare.');
  for (const folder of new Set(session.deployments.entries.map(({ summary }) => summary.cwd))) {
    await new Git(folder, env).top().then(
      (top) => tops.add(top),
      (error: unknown) => (failure = error),
    );
  }
  if (tops.size === 0) throw failure;
  const items = [...tops].map((top) => ({ label: plainLabel(top), top }));
  return (await pickOne(items, { title, placeHolder: 'Choose a repository' })).top;
}

async function chooseBase(git: Git): Promise<{ name: string; since: string }> {
  const last = { label: '$(git-commit) The last commit', name: 'HEAD', since: 'the last commit' };
  // What a branch has gained since this one left it is no change of ours, as in a pull request.
  const branches = (await git.branches()).map(({ name, ref }) => ({
    label: `$(git-branch) ${plainLabel(name)}`,
    description: 'from where this branch left it',
    name: `${ref}...`,
    since: name,
  }));
  return pickOne([last, ...branches], {
    title,
    placeHolder: 'Compare the files, unsaved text included, with',
  });
}

function itemsOf(changes: ReleaseChange[]): (QuickPickItem & { changes?: ReleaseChange[] })[] {
  const all = { label: '$(diff-multiple) All of them', changes };
  const sections = [...groupBy(changes, ({ environment }) => environment)].flatMap(
    ([name, own]) => [
      { label: plainLabel(name), kind: QuickPickItemKind.Separator },
      ...own.map((change) => {
        const { leftInstalled, from, environment } = change;
        const stays =
          leftInstalled &&
          `$(warning) ${from ? plainLabel(releaseText(from)) : 'it'} stays installed`;
        const parts = [`${changeWords[change.change]} in ${environment}`, extentOf(change)].map(
          plainLabel,
        );
        return {
          label: `$(${icons[change.change]}) ${plainLabel(releaseText(change))}`,
          description: [parts[0], stays, parts[1]].filter(Boolean).join(' · '),
          changes: [change],
        };
      }),
    ],
  );
  return changes.length > 1 ? [all, ...sections] : sections;
}
