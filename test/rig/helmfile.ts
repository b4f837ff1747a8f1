import { execa } from 'execa';
import { symlinkSync } from 'node:fs';
import { delimiter, extname, join } from 'node:path';
import { builtServer } from './build';
import { tempFolder } from './files';
import { newestHelm, tool } from './tools';

export type Env = Record<string, string>;

export interface RunOptions {
  cwd?: string;
  /** Laid over an isolated environment: a few variables, or a whole one from `isolatedEnv`. */
  env?: Env;
  input?: string;
  /** In milliseconds. */
  timeout?: number;
}

export interface RunResult {
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
}

export async function helmfile(args: string[], options: RunOptions = {}): Promise<RunResult> {
  return run('helmfile', args, await sharedEnv(), options);
}

/** Runs the Helm that `env` has on its PATH: the newest that helmfile can use, unless it says otherwise. */
export async function helm(args: string[], options: RunOptions = {}): Promise<RunResult> {
  return run('helm', args, await sharedEnv(), options);
}

/** Runs the built program. It needs none of the other tools. */
export async function helmfileLs(args: string[], options: RunOptions = {}): Promise<RunResult> {
  return run(process.execPath, [await builtServer(), ...args], homeEnv(), options);
}

/**
 * A whole environment with the pinned helmfile, helm, kubectl and kustomize first on PATH, and
 * nothing of the user's kubeconfig or Helm configuration.
 */
export async function isolatedEnv(options: { helm?: 3 | 4; kubeconfig?: string } = {}) {
  const bin = tempFolder();
  const programs = {
    helmfile: await tool('helmfile'),
    helm: await tool(`helm${options.helm ?? newestHelm}`),
    kubectl: await tool('kubectl'),
    kustomize: await tool('kustomize'),
  };
  for (const [name, path] of Object.entries(programs)) {
    symlinkSync(path, join(bin, name + extname(path)));
  }
  const env = homeEnv(tempFolder());
  env.PATH = bin + delimiter + env.PATH;
  if (options.kubeconfig) env.KUBECONFIG = options.kubeconfig;
  return env;
}

let sharedHome: string | undefined;
let shared: Promise<Env> | undefined;
const sharedEnv = () => (shared ??= isolatedEnv());

/** An environment whose home, kubeconfig and Helm folders are all under `home`. */
export function homeEnv(home = (sharedHome ??= tempFolder())): Env {
  const kept = ['SystemRoot', 'PATHEXT', 'TEMP', 'TMP', 'TMPDIR', 'LANG'].flatMap((name) => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, value] as const];
  });
  return {
    ...Object.fromEntries(kept),
    PATH: process.env.PATH ?? '',
    HOME: home,
    USERPROFILE: home,
    KUBECONFIG: join(home, 'kubeconfig'),
    KUBECACHEDIR: join(home, 'kube-cache'),
    HELM_CACHE_HOME: join(home, 'helm-cache'),
    HELM_CONFIG_HOME: join(home, 'helm-config'),
    HELM_DATA_HOME: join(home, 'helm-data'),
    HELMFILE_CACHE_HOME: join(home, 'helmfile-cache'),
    HELMFILE_UPGRADE_NOTICE_DISABLED: '1',
  };
}

async function run(program: string, args: string[], base: Env, options: RunOptions) {
  const { exitCode, stdout, stderr } = await execa(program, args, {
    cwd: options.cwd,
    env: { ...base, ...options.env },
    extendEnv: false,
    input: options.input ?? '',
    timeout: options.timeout ?? 170_000,
    reject: false,
    stripFinalNewline: false,
  });
  return { exitCode, stdout, stderr };
}
