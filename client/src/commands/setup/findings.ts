// What Check Setup makes of what it found. Nothing here runs anything.
import {
  helmfileHas,
  isNewerThanKnown,
  isOlderThanKnown,
  newestHelmfile,
  oldestHelmfile,
  versionIn,
} from '../../../../common/src/capabilities';
import { counted } from '../../../../common/src/wording';
import type { ClusterCheck } from '../../cluster/model/types';
import { pluginVersion } from '../../programs/plugins';

export interface SetupFinding {
  level: 'ok' | 'warning' | 'problem' | 'unchecked';
  text: string;
  /** What to do about it. */
  remedy?: string;
}

interface Section {
  title: string;
  findings: SetupFinding[];
}

export interface ProgramLookup {
  /** The program as it is run: a name or a path. */
  name: string;
  /** Where the editor finds it. */
  path?: string;
  /** Where the user's shell finds it, if the editor does not. */
  shellPath?: string;
  /** What it printed when asked for its version. */
  output?: string;
}

export function helmfileFinding(program: ProgramLookup): SetupFinding {
  const install = 'Install it (https://helmfile.readthedocs.io/en/latest/#installation).';
  if (!program.path) return notFound(program, 'helmfileWorkspace.helmfilePath', install);
  const version = versionIn(program.output);
  if (!version) return noVersion(program);
  const text = `helmfile ${version} (${program.path})`;
  const remedy = versionCaution(version);
  return remedy ? { level: 'warning', text, remedy } : { level: 'ok', text };
}

function versionCaution(version: string): string | undefined {
  if (isOlderThanKnown(version)) {
    return `It is older than ${oldestHelmfile}, the oldest that this extension was tested with, and your files are read as that version reads them. Upgrade helmfile.`;
  }
  if (isNewerThanKnown(version)) {
    return `It is newer than ${newestHelmfile}, the newest that this extension was tested with. A key that the extension does not know is only a warning. Look for an update of the extension.`;
  }
  if (helmfileHas(version, 'rendersEveryFile')) {
    return (
      'A helmfile 0.x lacks the keys added in 1.x (such as takeOwnership and mergeStrategy) and ' +
      'support for Helm 4, and it renders every state file as a template. Your files are read ' +
      'that way, and what 1.x would refuse is a warning.'
    );
  }
  if (helmfileHas(version, 'parallelFolders') && !helmfileHas(version, 'sequentialFlag')) {
    return (
      'This helmfile runs the files of a folder side by side and lacks --sequential-helmfiles, ' +
      'so their releases are deployed in no fixed order. Upgrade helmfile.'
    );
  }
  return undefined;
}

export function helmFinding(program: ProgramLookup, helmfileVersion?: string): SetupFinding {
  const install = 'Install it (https://helm.sh/docs/intro/install/).';
  if (!program.path) return notFound(program, 'helmfileWorkspace.helmPath', install);
  const version = versionIn(program.output);
  if (!version) return noVersion(program);
  const text = `Helm ${version} (${program.path})`;
  if (parseInt(version) >= 4 && !helmfileHas(helmfileVersion, 'helm4')) {
    const remedy = `helmfile ${helmfileVersion} cannot use it. Upgrade helmfile, or give the path of a Helm 3 in the setting helmfileWorkspace.helmPath.`;
    return { level: 'problem', text, remedy };
  }
  if (!version.startsWith('2.')) return { level: 'ok', text };
  const remedy =
    'Helm 2 keeps its releases with Tiller, where neither helmfile 1.x nor this extension can ' +
    'see them. Migrate them with the helm-2to3 plugin, and use Helm 3 or 4.';
  return { level: 'problem', text, remedy };
}

export function programFinding(
  program: ProgramLookup,
  install = 'A hook, an exec call or a chart of this workspace runs it. Install it.',
): SetupFinding {
  return program.path
    ? { level: 'ok', text: `${program.name} (${program.path})` }
    : notFound(program, undefined, install);
}

/** The program that helm-secrets runs under these variables, and where to get it. */
export function secretsBackendOf(env: Record<string, string | undefined>) {
  const backend = env.HELM_SECRETS_BACKEND || env.HELM_SECRETS_DRIVER || 'sops';
  if (backend === 'vals')
    return {
      name: env.HELM_SECRETS_VALS_PATH || backend,
      home: 'https://github.com/helmfile/vals',
    };
  const name = env.HELM_SECRETS_SOPS_PATH || env.HELM_SECRETS_SOPS_BIN || backend;
  return backend === 'sops' ? { name, home: 'https://getsops.io' } : undefined;
}

export function secretsBackendFinding(program: ProgramLookup, home: string): SetupFinding {
  return programFinding(
    program,
    `helm-secrets runs it to decrypt the files under "secrets". Install it (${home}).`,
  );
}

/** `listing` is what `helm plugin list` printed, if it ran. */
export function pluginFinding(name: string, listing: string | undefined): SetupFinding {
  const text = `Helm plugin ${name}`;
  if (listing === undefined)
    return { level: 'unchecked', text, remedy: 'Helm did not list its plugins.' };
  const version = pluginVersion(listing, name);
  if (version !== undefined) return { level: 'ok', text: `${text} ${version}` };
  const remedy = 'This workspace needs it. Install it with "helm plugin install".';
  return { level: 'problem', text: `${text} is not installed`, remedy };
}

/** `check` is undefined while the user has not connected. */
export function contextFindings(name: string, check: ClusterCheck | undefined): SetupFinding[] {
  if (!check) {
    const remedy = 'No cluster is contacted until you connect: run "Helmfile: Connect".';
    return [{ level: 'unchecked', text: name, remedy }];
  }
  if (!check.reachable) {
    const remedy = check.loginFailed
      ? 'Log in as you do for kubectl, and check again.'
      : 'Check the network or VPN, and the server address in your kubeconfig.';
    return [{ level: 'problem', text: `${name}: ${check.reason}`, remedy }];
  }
  const lacking = check.rights.filter(({ denied }) => denied.length > 0);
  const rights = lacking.length === 0 ? `, full rights to Helm's records` : '';
  return [
    { level: 'ok', text: `${name}: Kubernetes ${check.kubeVersion}${rights}` },
    ...lacking.map(({ namespace, denied }): SetupFinding => {
      const blind = denied.includes('list') || denied.includes('watch');
      return {
        level: 'warning',
        text: `In namespace ${namespace} you may not ${denied.join(', ')} Helm's records`,
        remedy: `${blind ? 'Live status' : 'A sync or destroy'} needs these verbs. Ask the cluster's administrator for them.`,
      };
    }),
  ];
}

export function reportOf(sections: Section[]): string {
  const marks = { ok: '✓', warning: '!', problem: '✗', unchecked: '?' };
  const blocks = sections.map(({ title, findings }) => {
    const lines = findings.flatMap(({ level, text, remedy }) => [
      `  ${marks[level]} ${text}`,
      ...(remedy?.match(/\S.{0,78}(?=\s|$)|\S+/g) ?? []).map((line) => `      ${line}`),
    ]);
    return [title, ...lines].join('\n');
  });
  return `${[summaryOf(sections), ...blocks].join('\n\n')}\n`;
}

function summaryOf(sections: Section[]): string {
  const levels = sections.flatMap(({ findings }) => findings.map(({ level }) => level));
  const count = (level: SetupFinding['level']) => levels.filter((other) => other === level).length;
  const parts = [
    count('problem') && counted(count('problem'), 'problem'),
    count('warning') && counted(count('warning'), 'warning'),
    count('unchecked') && `${count('unchecked')} not checked`,
  ].filter(Boolean);
  return `Helmfile setup: ${parts.join(', ') || 'all is well'}`;
}

function notFound(
  program: ProgramLookup,
  setting: string | undefined,
  install: string,
): SetupFinding {
  const { name, shellPath } = program;
  if (!shellPath) {
    const remedy = setting ? `${install} Or give its path in the setting ${setting}.` : install;
    return { level: 'problem', text: `${name} was not found`, remedy };
  }
  const change = setting ? `Set ${setting} to that path` : 'Set PATH in helmfileWorkspace.env';
  return {
    level: 'problem',
    text: `Your shell finds ${name} at ${shellPath}, but the editor does not`,
    remedy: `The editor was started with another PATH. ${change}, or start the editor from a terminal.`,
  };
}

function noVersion({ path, output }: ProgramLookup): SetupFinding {
  const remedy = output?.trim() || 'Run it in a terminal to see why.';
  return { level: 'problem', text: `${path} did not give its version`, remedy };
}
