// What each version of helmfile does. No other file compares helmfile's version with a number.
import { compareVersions, parseVersion } from './versions';

/** The newest helmfile that the project has been run against. It is assumed where no version is known. */
export const newestHelmfile = '1.7.4';
export const oldestHelmfile = '0.171.0';

/** `since` is the first version with the behaviour, and `until` the first that is without it again. */
export interface VersionSpan {
  since?: string;
  until?: string;
}

const capabilities = {
  // Loading and merging.
  /** Every state file is a template, whatever its name, and is rendered twice. */
  rendersEveryFile: { until: '1.0.0' },

  // Flags and runs.
  /** A folder's files run side by side. */
  parallelFolders: { since: '1.2.0' },
  /** Before, it asks Helm for its version with a flag that Helm 4 does not have. */
  helm4: { since: '1.2.0' },
  /** `HELMFILE_HELM_BINARY`. */
  helmBinaryVariable: { since: '1.5.2' },
  /** `--sequential-helmfiles`. */
  sequentialFlag: { since: '1.3.0' },
  /** With that flag, the files of a folder that is named by a relative path do not find their values files. */
  sequentialLosesRelativePaths: { since: '1.3.1', until: '1.4.0' },
  /** `sync --timeout` reaches Helm. Before, the flag is ignored, and before 1.1.6 it is unknown. */
  syncTimeoutFlag: { since: '1.4.3' },
  /** Before, a values file at `C:\…` is taken for a remote address. */
  driveLetterValuesFiles: { since: '1.3.0' },
} satisfies Record<string, VersionSpan>;

export type Capability = keyof typeof capabilities;

/** `version` is the user's helmfile, such as `1.5.2`. */
export function helmfileHas(version: string | undefined, capability: Capability): boolean {
  return isWithin(version, capabilities[capability]);
}

export function isWithin(version: string | undefined, { since, until }: VersionSpan): boolean {
  const own = versionIn(version) ?? newestHelmfile;
  return !(since && isBefore(own, since)) && (!until || isBefore(own, until));
}

/** Such a helmfile may know keys that we do not. */
export function isNewerThanKnown(version: string | undefined): boolean {
  return isBefore(newestHelmfile, versionIn(version) ?? newestHelmfile);
}

export function isOlderThanKnown(version: string | undefined): boolean {
  return !isWithin(version, { since: oldestHelmfile });
}

/** The version in what helmfile or Helm printed. A build from source says 0.0.0, which tells nothing. */
export function versionIn(output: string | undefined): string | undefined {
  const version = /\d+\.\d+(\.\d+)?|^v?\d+$/.exec(output ?? '')?.[0];
  return version && /[1-9]/.test(version) ? version : undefined;
}

function isBefore(version: string, other: string): boolean {
  const [first, second] = [parseVersion(version), parseVersion(other)];
  return !!first && !!second && compareVersions(first, second) < 0;
}
