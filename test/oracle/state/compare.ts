import { listReleases, load, type Load } from '../../../server/src/state';
import { normalizePath } from '../../../server/src/text/paths';
import { Disk } from '../../../server/src/workspace/disk';
import { helmfile } from '../../rig/helmfile';
import { helmfileVersion } from '../../rig/tools';

export interface Flags {
  file?: string;
  environment?: string;
  namespace?: string;
  kubeContext?: string;
  selectors?: string[];
  stateValuesFiles?: string[];
  stateValuesSet?: string[];
  stateValuesSetString?: string[];
  variables?: Record<string, string>;
}

export function ours(cwd: string, flags: Flags = {}, version = helmfileVersion): Load {
  const options = { variables: {}, ...flags, helmfileVersion: version };
  return load({ files: new Disk(), cwd: normalizePath(cwd), ...options });
}

export function theirs(cwd: string, flags: Flags, ...command: string[]) {
  const args = Object.entries({
    '--file': flags.file,
    '--environment': flags.environment,
    '--namespace': flags.namespace,
    '--kube-context': flags.kubeContext,
    '--selector': flags.selectors,
    '--state-values-file': flags.stateValuesFiles,
    '--state-values-set': flags.stateValuesSet,
    '--state-values-set-string': flags.stateValuesSetString,
  }).flatMap(([flag, values]) => [values ?? []].flat().map((value) => `${flag}=${value}`));
  return helmfile([...args, ...command], { cwd, env: flags.variables });
}

/** Rows of one name and namespace come in no fixed order. */
export const sortedRows = (rows: readonly object[]) =>
  rows.map((row) => JSON.stringify(row, Object.keys(row).sort())).sort();

/** Both answers to `list`, in one shape. */
export async function bothLists(cwd: string, flags: Flags = {}) {
  const real = await theirs(cwd, flags, 'list', '--skip-charts', '--output', 'json');
  const { exitCode, rows, faults } = listReleases(ours(cwd, flags), flags.selectors ?? []);
  return {
    ours: { exitCode, rows: sortedRows(rows) },
    theirs: {
      // Where an older helmfile crashes on purpose, we give a message and the usual code.
      exitCode: real.stderr.includes('panic: Remote sources are disabled') ? 1 : real.exitCode,
      rows: sortedRows(real.exitCode === 0 ? JSON.parse(real.stdout) : []),
    },
    hint: `helmfile: ${real.stderr}\nours: ${faults.map(({ kind }) => kind).join()}`,
  };
}
