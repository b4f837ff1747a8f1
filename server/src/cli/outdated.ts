// The `helmfile-ls outdated` command, which reads the indexes that Helm last fetched.
import { groupBy } from '../../../common/src/collections';
import { standingOf } from '../charts';
import { relativePath } from '../text/paths';
import { print, type OutdatedFlags } from './command-io';
import { printable } from './reports/human';
import { table } from './reports/table';
import { chosenReleases } from './whole-workspace';

const columns = ['name', 'namespace', 'chart', 'version', 'newest', 'environments'] as const;

export async function outdated(flags: OutdatedFlags): Promise<number> {
  const { workspace, releases, exitCode } = await chosenReleases(flags);
  const doubts = new Set<string>();
  const found = releases.flatMap((subject) => {
    const standing = standingOf(workspace.charts, subject);
    if (standing?.kind === 'unknown')
      doubts.add(printable(`${subject.release.id}: It is left out, since ${standing.reason}.`));
    if (standing?.kind !== 'behind') return [];
    const { load, state, release } = subject;
    const { wanted, current, newest } = standing;
    const row = {
      name: release.name.value,
      namespace: release.namespace.value,
      chart: `${wanted.alias}/${wanted.name}`,
      version: current,
      newest: newest.version,
      newestAppVersion: newest.appVersion ?? '',
      file: relativePath(process.cwd(), state.file),
    };
    return { row, environment: load.environment };
  });
  const rows = [...groupBy(found, ({ row }) => JSON.stringify(row)).values()].flatMap((group) => {
    const environments = [...new Set(group.map(({ environment }) => environment))];
    return group.slice(0, 1).map(({ row }) => ({ ...row, environments }));
  });

  for (const doubt of doubts) console.error(doubt);
  if (doubts.size > 0) console.error('"helmfile-ls fetch" fetches the indexes again.');
  const cells = rows.map((row) => columns.map((column) => printable(String(row[column]))));
  print(flags.output === 'json' ? `${JSON.stringify(rows)}\n` : table(columns, cells));
  return exitCode;
}
