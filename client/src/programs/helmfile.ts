// Builds helmfile's command line for an entry file, an environment and selectors.
import { mkdtempSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, win32 } from 'node:path';
import { helmfileHas } from '../../../common/src/capabilities';
import type { Deployment, StateFile } from '../../../common/src/protocol';
import { runEnvironment, type Command, type Programs } from './command';

interface Invocation {
  programs: Programs;
  deployment: Deployment;
  /** Which releases to act on. By default, all those of the entry file. */
  address?: { state?: StateFile; selectors: string[] };
  /** The kubeconfig's current context, as the user saw it. */
  context?: string;
}

/** Lists the selected releases, and changes nothing. */
export const listArguments = ['list', '--skip-charts', '--output=json'];

/** Carries the values that a `helmfiles` entry gives to a file which is run by itself. */
export const givenValuesVariable = 'HELMFILE_WORKSPACE_GIVEN_VALUES';

/** `args` start with helmfile's command: `['template', '--include-crds']`. */
export function helmfileCommand(invocation: Invocation, args: string[]): Command {
  const { programs, deployment, address, context } = invocation;
  const { namespace } = deployment.options;
  const state = address?.state;
  const given = givenValuesOf(state);
  // A value is joined to its flag, so that text from a file can never be read as a flag.
  const globals = [
    `--file=${state?.file ?? deployment.entry}`,
    `--environment=${deployment.environment}`,
    ...(namespace ? [`--namespace=${namespace}`] : []),
    ...(programs.helm ? [`--helm-binary=${programs.helm}`] : []),
    // A sub-helmfile never sees the state values of the command line.
    ...(state?.parent === undefined ? stateValueFlags(deployment) : []),
    ...(given ? [valuesFileFlag(givenValuesFile(), deployment, state)] : []),
    ...(address?.selectors ?? []).map((selector) => `--selector=${selector}`),
  ];
  return {
    file: programs.helmfile,
    args: [...globals, ...args],
    cwd: deployment.cwd,
    env: { ...runEnvironment(programs, context), ...(given && { [givenValuesVariable]: given }) },
  };
}

function stateValueFlags(deployment: Deployment): string[] {
  const {
    stateValuesFiles = [],
    stateValuesSet = [],
    stateValuesSetString = [],
  } = deployment.options;
  return [
    ...stateValuesFiles.map((file) => valuesFileFlag(file, deployment)),
    ...stateValuesSet.map((item) => `--state-values-set=${item}`),
    ...stateValuesSetString.map((item) => `--state-values-set-string=${item}`),
  ];
}

/** Where helmfile would misread a drive letter, the file is named from the state file's folder. */
function valuesFileFlag(
  file: string,
  { helmfileVersion, states }: Deployment,
  state = states.find(({ parent }) => parent === undefined),
): string {
  const isMisread =
    /^[a-z]:/i.test(file) && !helmfileHas(helmfileVersion, 'driveLetterValuesFiles');
  const path = isMisread && state ? win32.relative(win32.dirname(state.file), file) : file;
  return `--state-values-file=${path}`;
}

function givenValuesOf(state: StateFile | undefined): string | undefined {
  const json = state?.givenValues?.json;
  return json === '{}' ? undefined : json;
}

let relayFile: string | undefined;

/** The values may be secret, so the file only names the variable that holds them. */
function givenValuesFile(): string {
  if (!relayFile || !existsSync(relayFile)) {
    const folder = mkdtempSync(join(tmpdir(), 'helmfile-workspace-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    relayFile = join(folder, 'given-values.yaml.gotmpl');
    writeFileSync(relayFile, `{{ requiredEnv "${givenValuesVariable}" }}\n`);
  }
  return relayFile;
}
