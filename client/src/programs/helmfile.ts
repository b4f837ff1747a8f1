// Builds helmfile's command line for an entry file, an environment and selectors.
import { mkdtempSync, rmSync, writeFileSync, existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Deployment, EntryOptions, StateFile } from '../../../common/src/protocol';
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
    ...(state?.parent === undefined ? stateValueFlags(deployment.options) : []),
    ...(given ? [`--state-values-file=${givenValuesFile()}`] : []),
    ...(address?.selectors ?? []).map((selector) => `--selector=${selector}`),
  ];
  return {
    file: programs.helmfile,
    args: [...globals, ...args],
    cwd: deployment.cwd,
    env: { ...runEnvironment(programs, context), ...(given && { [givenValuesVariable]: given }) },
  };
}

function stateValueFlags(options: EntryOptions): string[] {
  const { stateValuesFiles = [], stateValuesSet = [], stateValuesSetString = [] } = options;
  return [
    ...stateValuesFiles.map((file) => `--state-values-file=${file}`),
    ...stateValuesSet.map((item) => `--state-values-set=${item}`),
    ...stateValuesSetString.map((item) => `--state-values-set-string=${item}`),
  ];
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
