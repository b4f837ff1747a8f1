// Runs a helmfile that changes nothing, and learns the secrets that it hands to Helm.
import { basename } from 'node:path';
import { unknownText, type Deployment, type Release } from '../../../common/src/protocol';
import { helmProgram, type Command, type Programs } from './command';
import { helmfileCommand } from './helmfile';
import { KnownSecrets } from './known-secrets';
import { listen, type HeardCall } from './overhear';
import { runReadOnly, type ProgramResult } from './read-only';

interface Learning {
  programs: Programs;
  deployment: Deployment;
  /** Those that the command reaches. */
  releases: Release[];
  secrets: KnownSecrets;
  seconds?: number;
  signal: AbortSignal;
}

export interface LearntResult extends ProgramResult {
  /** Undefined where the calls of Helm could not be heard. */
  calls?: HeardCall[];
}

export const unheardWarning =
  'Values from secrets files and ref+ references could not be traced here, so one under a harmless key may be shown.';

export function runAndLearn(command: Command, learning: Learning): Promise<LearntResult> {
  return runListening(command, learning, soleHelmOf(learning));
}

/** Without `helm`, only the decryption of an environment's secrets is heard. */
export async function runListening(
  command: Command,
  learning: Pick<Learning, 'secrets' | 'seconds' | 'signal'> & { releases?: Release[] },
  helm?: string,
): Promise<LearntResult> {
  const { releases = [], secrets, seconds, signal } = learning;
  const listener = await listen(command.env);
  if (!listener) return runReadOnly(command, { seconds, signal, mask: secrets.mask });
  let calls: HeardCall[] = [];
  const learnAndMask = (stderr: string) => {
    const heard = listener.heard();
    calls = heard.calls;
    for (const text of heard.decrypted) secrets.learnFromDecryptedFile(text);
    for (const call of calls) secrets.learnFromHelmCall(call, releaseOf(call, releases));
    return secrets.mask(stderr);
  };
  try {
    const bounds = { seconds, signal, mask: learnAndMask };
    const result = await runReadOnly(listener.attach(command, helm), bounds);
    return { ...result, calls: helm ? calls : undefined };
  } finally {
    listener.dispose();
  }
}

/** Runs a command that renders no release. It keeps its own Helm, which `build` prints. */
export function askHelmfile(
  programs: Programs,
  deployment: Deployment,
  args: string[],
  signal: AbortSignal,
): Promise<ProgramResult> {
  const command = helmfileCommand({ programs, deployment }, args);
  const secrets = new KnownSecrets(command, deployment);
  // The time bound is long because `build` pulls the charts that are in registries.
  return runListening(command, { secrets, signal, seconds: 300 });
}

/** Whether a result may hold secrets that no mask knows of. */
export function isUnheard({ calls }: Pick<LearntResult, 'calls'>, releases: Release[]): boolean {
  return !calls && releases.some(({ secretPlaces }) => secretPlaces?.length);
}

/** The listener takes the place of every state's Helm, so they must all have the same. */
function soleHelmOf({ programs, deployment, releases }: Learning): string | undefined {
  const states = deployment.states.filter(({ key }) => releases.some(({ state }) => state === key));
  const [helm = helmProgram(programs, deployment.helmfileVersion), ...others] = new Set(
    states.map((state) => helmProgram(programs, deployment.helmfileVersion, state)),
  );
  return others.length === 0 && !helm.includes(unknownText) ? helm : undefined;
}

/**
 * `helm lint` is given no name, but helmfile names the files of values after the release. Where
 * several releases fit, the secret places of each apply.
 */
function releaseOf({ args, files }: HeardCall, releases: Release[]): Release | undefined {
  const prefixes = [...files.keys()].map((path) => basename(path).replace(/-values-\w+$/, ''));
  const fitting = releases.filter(({ name, namespace }) =>
    args[0] === 'template'
      ? args.includes(name)
      : prefixes.includes(namespace ? `${namespace}-${name}` : name),
  );
  const candidates = fitting.length > 0 ? fitting : releases;
  const secretPlaces = candidates.flatMap((release) => release.secretPlaces ?? []);
  return candidates[0] && { ...candidates[0], secretPlaces };
}
