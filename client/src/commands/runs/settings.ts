// Reads the settings of runs, and hands them to the layers that know no editor.
import { commands } from 'vscode';
import type { Guards, RunHost } from '../../plan/model/host';
import { readOptions } from '../../plan/model/options';
import type { Operation, RunOptions } from '../../plan/model/plan';
import { clusterSettings } from '../../session/connection';
import type { Session } from '../../session/session';
import { section, setting } from '../../session/settings';
import { Refusal, type Buttons } from '../../ui/notifications';

/** A guard that cannot be read stops the run. It never falls back to guarding nothing. */
function guardSettings(): Guards {
  return {
    readOnly: Boolean(setting('guards.readOnly')),
    protectedEnvironments: texts('guards.protectedEnvironments'),
    protectedContexts: texts('guards.protectedContexts'),
    neverDestroy: texts('guards.neverDestroy'),
    extraContexts: texts('guards.extraContexts'),
  };
}

export function defaultOptions(operation: Operation): RunOptions {
  const removes = operation === 'destroy' || operation === 'uninstall';
  const names = {
    concurrency: removes ? 'destroy.concurrency' : 'sync.concurrency',
    includeNeeds: 'sync.includeNeeds',
    wait: 'sync.wait',
    timeout: 'sync.timeout',
    skipDeps: 'sync.skipDeps',
    cascade: 'destroy.cascade',
  };
  const entries = Object.entries(names);
  const read = readOptions(Object.fromEntries(entries.map(([key, name]) => [key, setting(name)])));
  if (read.fault) {
    const { name, expected } = read.fault;
    throw badSetting(new Map(entries).get(name) ?? name, expected);
  }
  return {
    concurrency: 1,
    includeNeeds: false,
    wait: false,
    timeout: 0,
    skipDeps: false,
    cascade: '',
    ...read.overrides,
    args: { sync: texts('sync.args'), destroy: texts('destroy.args') },
  };
}

function verifyTimeout(): number {
  const seconds = setting('destroy.verifyTimeout');
  return typeof seconds === 'number' && seconds >= 0 ? seconds : 60;
}

export function settingButton(name: string): Buttons {
  return {
    'Open Setting': () =>
      commands.executeCommand('workbench.action.openSettings', `${section}.${name}`),
  };
}

function texts(name: string): string[] {
  const value = setting(name) ?? [];
  if (Array.isArray(value) && value.every((item) => typeof item === 'string')) return value;
  throw badSetting(name, 'a list of strings');
}

function badSetting(name: string, expected: string): Refusal {
  return new Refusal(`The setting ${section}.${name} must be ${expected}.`, settingButton(name));
}

export function hostOf(session: Session): RunHost {
  const { context } = session;
  return {
    clusters: session.clusters(),
    programs: () => session.programs(),
    guards: guardSettings,
    knownServers: session.stored.slot('runs.servers'),
    previewedVersion: (deployment, release) => session.previews.versionOf(deployment, release),
    remains: () => session.leftovers.remains(),
    async load(entry, environment) {
      // An upgrade, or a version manager after a checkout, may have put another helmfile in its place.
      await session.helmfile.askAgain();
      return session.server.request('helmfile/deployment', {
        entry,
        environment,
        withSecrets: true,
      });
    },
    verifyTimeout,
    clusterSettings,
    keeperScript: context.asAbsolutePath('dist/keeper.js'),
    // Only a batch file could be the gate there, and cmd.exe would read Helm's arguments as commands.
    hasGate: process.platform !== 'win32',
    storageFolder: (context.storageUri ?? context.globalStorageUri).fsPath,
  };
}
