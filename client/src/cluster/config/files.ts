// Says which kubeconfig files kubectl and Helm would read, given their variables.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, resolve } from 'node:path';
import type { Variables } from '../../../../common/src/variables';

/** The files of `KUBECONFIG` as they are written there, or else the one in the home folder. */
export function kubeconfigFiles(env: Variables, platform = process.platform): string[] {
  const variable = (name: string) =>
    platform === 'win32'
      ? Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1]
      : env[name];
  const listed = variable('KUBECONFIG');
  if (listed) return listed.split(delimiter).filter(Boolean);
  const home = platform === 'win32' ? windowsHome(variable) : variable('HOME');
  return [configIn(home || homedir())];
}

/**
 * Git Bash sets `HOME`, and a company often points `HOMEDRIVE` at a network share, so the first
 * home that holds a kubeconfig wins. Where none does, this is the home in which kubectl would make
 * one, and for that it has another order.
 */
function windowsHome(variable: (name: string) => string | undefined): string | undefined {
  const [home, drive, path, profile] = ['HOME', 'HOMEDRIVE', 'HOMEPATH', 'USERPROFILE'].map(
    variable,
  );
  const onDrive = drive && path && drive + path;
  const forNewFile = [home, profile, onDrive];
  return (
    [home, onDrive, profile].find((folder) => folder && existsSync(configIn(folder))) ??
    forNewFile.find((folder) => folder && existsSync(folder)) ??
    forNewFile.find(Boolean)
  );
}

function configIn(home: string): string {
  return resolve(home, '.kube', 'config');
}
