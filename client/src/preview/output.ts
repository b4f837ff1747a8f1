// Runs `helmfile template` or `helmfile lint` on chosen releases, for a document of its output.
import type { Deployment, Release } from '../../../common/src/protocol';
import { listed } from '../../../common/src/wording';
import { Addresser } from '../plan/steps/addressing';
import { helmProgram, type Programs } from '../programs/command';
import { helmfileCommand } from '../programs/helmfile';
import { KnownSecrets } from '../programs/known-secrets';
import { isUnheard, runAndLearn, unheardWarning } from '../programs/learning-run';
import type { Mask } from '../programs/mask';
import type { ProgramResult } from '../programs/read-only';
import { withFittingApis } from './api-list';
import { renderSeconds } from './render';

interface OutputRequest {
  programs: Programs;
  /** Loaded `withSecrets`. */
  deployment: Deployment;
  releases: Release[];
  /** They are all the releases of the entry file. */
  whole: boolean;
  signal: AbortSignal;
  onWarning: (warning: string) => void;
}

export interface Output extends ProgramResult {
  /** Hides the secrets that `stdout` may hold. */
  mask: Mask;
}

/** One result for each helmfile process that it took. `args` start with helmfile's command. */
export async function outputsOf(request: OutputRequest, args: string[]): Promise<Output[]> {
  const { programs, deployment, releases, whole, signal, onWarning } = request;
  const addresser = new Addresser(deployment);
  const { addresses, extra } = whole
    ? { addresses: [addresser.whole()], extra: [] }
    : addresser.cover(releases);
  if (extra.length > 0) {
    const ids = listed(extra.map(({ id }) => id));
    onWarning(`No selector leaves out ${ids}, so the result covers more than you chose.`);
  }
  const secrets = new KnownSecrets({ env: programs.env, args: [] }, deployment);
  const outputs: Output[] = [];
  for (const address of addresses) {
    const helm = helmProgram(
      programs,
      deployment.helmfileVersion,
      address.state ?? deployment.states.at(-1),
    );
    const { command, notes } = withFittingApis(
      helmfileCommand({ programs, deployment, address }, args),
      helm,
    );
    notes.forEach(onWarning);
    const learning = { programs, deployment, releases: address.reached, secrets, signal };
    const { calls, ...result } = await runAndLearn(command, {
      ...learning,
      seconds: renderSeconds,
    });
    if (isUnheard({ calls }, address.reached)) onWarning(unheardWarning);
    if (args[0] === 'template') secrets.learnFromManifest(result.stdout);
    outputs.push({ ...result, mask: secrets.mask });
  }
  return outputs;
}

export function lintText(outputs: Output[]): string {
  // Where Helm has named the fault, helmfile only repeats it at length.
  return outputs
    .map(
      ({ stdout, stderr, exitCode, mask }) =>
        mask(stdout) + (exitCode === 0 || stdout.includes('[ERROR]') ? '' : stderr),
    )
    .join('\n');
}
