// Puts the gate in Helm's place for one helmfile process.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from '../../programs/command';
import { harmlessCommands } from './helm-call';
import { gateVariables } from './messages';

/** The user's `NODE_OPTIONS` are not meant for the gate, and extra certificates triple its start-up time. */
const nodeVariables = ['NODE_OPTIONS', 'NODE_EXTRA_CA_CERTS', 'ELECTRON_RUN_AS_NODE'];

/**
 * helmfile takes one program and no arguments for it, so a script has to start Node. Its text is
 * fixed: paths come in variables, and arguments are only compared and handed on, never read as
 * commands. Calls that change nothing skip Node, which would cost half as much as Helm again.
 */
const launcherText = `#!/bin/sh
command=$1
[ "$1" = --kube-context ] && command=$3
case $command in ${harmlessCommands.join('|')}) exec "$${gateVariables.helm}" "$@" ;; esac
unset ${nodeVariables.join(' ')}
ELECTRON_RUN_AS_NODE=1 exec "$${gateVariables.node}" "$${gateVariables.script}" "$@"
`;

export interface InstalledGate {
  launcher: string;
  script: string;
  /** The address at which the run listens. */
  channel: string;
}

/**
 * Copies the gate into a folder of the run, since an update of the extension removes its old files.
 * That folder is not a temporary one, from which many systems run no program.
 */
export function installGate(bundle: string, folder: string, channel: string): InstalledGate {
  const [launcher, script] = [join(folder, 'helm'), join(folder, 'gate.cjs')];
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  copyFileSync(bundle, script);
  writeFileSync(launcher, launcherText, { mode: 0o700 });
  return { launcher, script, channel };
}

/** `helm` is the user's real Helm. `--helm-binary` beats every state's `helmBinary`. */
export function throughGate(
  command: Command,
  gate: InstalledGate,
  helm: string,
  caller: string,
): Command {
  const args = command.args.filter((argument) => !argument.startsWith('--helm-binary='));
  return {
    ...command,
    args: [`--helm-binary=${gate.launcher}`, ...args],
    env: {
      ...command.env,
      [gateVariables.node]: process.execPath,
      [gateVariables.script]: gate.script,
      [gateVariables.channel]: gate.channel,
      [gateVariables.caller]: caller,
      [gateVariables.helm]: helm,
    },
  };
}

/** What the gate must put back, so that Helm and its plugins get the user's variables. */
export function variablesToRestore({ env }: Command): Record<string, string | undefined> {
  return Object.fromEntries(nodeVariables.map((name) => [name, env[name]]));
}
