// Which helmfile and Helm to start, and the variables that they get.
import { delimiter, dirname, resolve } from 'node:path';
import { helmfileHas } from '../../../common/src/capabilities';
import type { StateFile } from '../../../common/src/protocol';
import { isRetargeting, withoutRetargeting } from '../../../common/src/variables';
import { kubeconfigFiles } from '../cluster/config/files';

export interface Programs {
  /** A name to find on the PATH, or an absolute path. */
  helmfile: string;
  /** Set only where the user chose one. It then overrules a state's `helmBinary`. */
  helm?: string;
  /** Every variable that a program gets: the editor's own, then the `env` setting, then the `kubeconfig` setting. */
  env: Record<string, string>;
}

/** One process to start. No shell is involved. */
export interface Command {
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** These variables make helmfile prompt, print state values, or hide the lines that tell which release failed. */
const disturbing = [
  'HELMFILE_INTERACTIVE',
  'HELMFILE_DEBUG',
  'HELMFILE_QUIET',
  'HELMFILE_LOG_LEVEL',
  'HELM_DEBUG',
];

/**
 * The variables that a process gets. `context` takes the place of the kubeconfig's current context,
 * so that changing that moves nothing. Unlike `--kube-context`, it yields to a release's own.
 */
export function runEnvironment({ env }: Programs, context = ''): Record<string, string> {
  const kept = Object.entries(withoutRetargeting(env)).filter(
    ([name]) => !disturbing.includes(name.toUpperCase()),
  );
  return {
    ...Object.fromEntries(kept),
    // Left to itself, a program could take another folder for the home than the cluster layer did.
    KUBECONFIG: kubeconfigFiles(env).join(delimiter),
    ...(context && { HELM_KUBECONTEXT: context }),
    HELMFILE_UPGRADE_NOTICE_DISABLED: '1',
  };
}

/** The names of the variables that would move a run in a terminal, and that ours do not get. */
export function ignoredVariables({ env }: Programs): string[] {
  return Object.keys(env).filter((name) => env[name] && isRetargeting(name));
}

/** The helm that helmfile would use for this state. */
export function helmProgram(
  programs: Programs,
  helmfileVersion: string | undefined,
  state?: StateFile,
): string {
  const obeysVariable = helmfileHas(helmfileVersion, 'flagVariables');
  const chosen = programs.helm ?? (obeysVariable ? programs.env.HELMFILE_HELM_BINARY : undefined);
  if (chosen) return chosen;
  if (!state?.helmBinary) return 'helm';
  const isPath = /[\\/]/.test(state.helmBinary);
  return isPath ? resolve(dirname(state.file), state.helmBinary) : state.helmBinary;
}
