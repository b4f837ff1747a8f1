// Asks the real helmfile how it loads an entry, for the server to make a deployment of.
import { helmfileHas } from '../../../common/src/capabilities';
import type { Deployment } from '../../../common/src/protocol';
import type { Programs } from './command';
import { failureReason } from './failure';
import { askHelmfile } from './learning-run';
import type { ProgramResult } from './read-only';

/** It runs the workspace's commands. Its output holds secrets. */
export function runBuild(
  programs: Programs,
  deployment: Deployment,
  signal: AbortSignal,
): Promise<ProgramResult> {
  const { helmfileVersion } = deployment;
  // Files that run side by side share one working folder, from which helmfile tells their paths.
  const inTurn =
    helmfileVersion &&
    helmfileHas(helmfileVersion, 'sequentialFlag') &&
    !helmfileHas(helmfileVersion, 'sequentialLosesRelativePaths');
  const args = [...(inTurn ? ['--sequential-helmfiles'] : []), 'build', '--skip-deps'];
  return askHelmfile(programs, deployment, args, signal);
}

/** helmfile's reason, from the file at fault on. The includers before it could crowd out the rest. */
export function buildFailure(result: ProgramResult): string {
  const stderr = result.stderr.replace(/^in \S.*: in \.helmfiles\[\d+\]: (?=in )/m, '');
  return failureReason({ ...result, stderr });
}
