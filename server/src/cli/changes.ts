// The `helmfile-ls changes` command. It borrows the client's code to have git read the revision, and
// to mask what it prints. The lint keeps every other part from reaching it.
import { Git, GitError } from '../../../client/src/changes/git';
import { maskedReport } from '../../../client/src/changes/masking';
import { readRevision } from '../../../client/src/changes/revision';
import type { ChangeReport, Revision } from '../../../common/src/changes-protocol';
import { listed } from '../../../common/src/wording';
import { finished } from '../charts';
import { changesSince } from '../service/changes';
import { folderOf } from '../text/paths';
import { statusOf } from '../workspace/file-system';
import { exitCodes, print, UsageError, type ChangesFlags } from './command-io';
import { humanChanges, jsonChanges, markdownChanges } from './reports/changes';
import { colorsFor, printable } from './reports/human';
import { workspaceOptionsOf } from './whole-workspace';

export async function changes(flags: ChangesFlags): Promise<number> {
  if (flags.file === '-')
    throw new UsageError('Standard input has no revision. Give --file a file of the repository.');
  const { folder, ...options } = await workspaceOptionsOf(flags);
  const revision = await revisionAt(options.flags?.entry?.file ?? folder, flags.base);
  const { entries, ...found } = finished(changesSince({ ...options, folders: [folder], revision }));
  if (entries === 0) {
    throw new UsageError(
      flags.file
        ? `${printable(flags.file)} exists neither here nor in the revision.`
        : 'No file under this folder has the name or the content of a state file, here or in the revision. If there is one, name it with --file or --include.',
    );
  }
  if (flags.environment && found.environments.length === 0)
    throw new UsageError(
      `No state file defines the environment "${flags.environment}", here or in the revision, unless it is a sub-helmfile that helmfile never reaches in it.`,
    );

  const { report } = maskedReport(found);
  const say = (text: string) => console.error(printable(text));
  if (flags.output === 'human')
    print(humanChanges(report, flags.base, colorsFor(process.stdout, flags)));
  if (flags.output === 'markdown') print(markdownChanges(report, flags.base));
  if (flags.output === 'json') print(jsonChanges(report));
  if (flags.output === 'selectors') printSelectors(report, say);
  for (const note of report.notes) say(note);
  for (const problem of report.problems) say(`error: ${problem}`);
  if (report.problems.length > 0) {
    say('The comparison is incomplete. "helmfile-ls check" shows every mistake.');
    return exitCodes.usage;
  }
  return flags.exitCode && report.changes.length > 0 ? exitCodes.failure : exitCodes.success;
}

/** The path may be gone, and still be in the revision. */
async function revisionAt(path: string, name: string): Promise<Revision> {
  if (statusOf(path).kind !== 'folder') return revisionAt(folderOf(path), name);
  try {
    return await readRevision(new Git(path, process.env), name);
  } catch (error) {
    throw error instanceof GitError ? new UsageError(printable(error.message)) : error;
  }
}

function printSelectors(
  { changes, selectorNotes }: ChangeReport,
  say: (text: string) => void,
): void {
  const selectors = new Set(changes.flatMap(({ selector }) => selector ?? []));
  print([...selectors].map((selector) => `${selector}\n`).join(''));
  for (const { name, environment, from, leftInstalled, selector } of changes) {
    if (leftInstalled)
      say(`In ${environment}, a sync leaves ${(from ?? { name }).name} installed as it was.`);
    else if (!selector)
      say(`In ${environment}, no selector can name ${name}. Sync without selectors.`);
  }
  const environments = [...new Set(changes.map(({ environment }) => environment))];
  if (environments.length > 1)
    say(`These are the selectors of ${listed(environments)} together. Give -e for those of one.`);
  selectorNotes.forEach(say);
}
