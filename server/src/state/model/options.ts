// What a load is asked to do: the counterparts of helmfile's flags and variables.
import type { Variables } from '../../../../common/src/variables';
import type { LoadCache } from '../caching/load-cache';
import { isOlderThan } from '../schema';
import type { Files } from './files';

/** A flag that is absent here falls back on its `HELMFILE_*` variable, as in helmfile. */
export interface LoadOptions {
  readonly files: Files;
  /** Where helmfile is run from. */
  readonly cwd: string;
  /** `-f`: a file or a folder, absolute or relative to `cwd`. By default, helmfile's own names. */
  readonly file?: string;
  readonly environment?: string;
  readonly namespace?: string;
  readonly kubeContext?: string;
  readonly stateValuesFiles?: readonly string[];
  readonly stateValuesSet?: readonly string[];
  readonly stateValuesSetString?: readonly string[];
  /** The OS variables that a run would get. Without them, as in Restricted Mode, `env` is unknown. */
  readonly variables?: Variables;
  /**
   * The user's helmfile, such as `1.5.2`. A 0.x renders every state file, twice. Without it, the
   * newest is assumed.
   */
  readonly helmfileVersion?: string;
  /** Where helmfile keeps the remote files that it has fetched. */
  readonly cacheFolder?: string;
  /** Keep one per entry file, for all its environments, and drop it with the entry. */
  readonly cache?: LoadCache;
}

export const defaultEnvironment = 'default';

export type Settings = ReturnType<typeof settingsOf>;

/**
 * The options in force, with the `HELMFILE_*` variables applied. The result is plain data, so that
 * its JSON tells whether a cache still applies.
 */
export function settingsOf(options: LoadOptions) {
  const variable = (name: string) => options.variables?.[`HELMFILE_${name}`] ?? '';
  const isVersion0 = isOlderThan(options.helmfileVersion, '1.0.0');
  return {
    cwd: options.cwd,
    file: options.file || variable('FILE_PATH'),
    environment: options.environment || variable('ENVIRONMENT') || defaultEnvironment,
    namespace: options.namespace || variable('NAMESPACE'),
    kubeContext: options.kubeContext || variable('KUBE_CONTEXT'),
    stateValuesFiles: options.stateValuesFiles ?? [],
    stateValuesSet: options.stateValuesSet ?? [],
    stateValuesSetString: options.stateValuesSetString ?? [],
    version: options.helmfileVersion,
    isVersion0,
    cacheFolder: variable('CACHE_HOME') || options.cacheFolder,
    hasVariables: options.variables !== undefined,
    rendersYaml: variable('RENDER_YAML') === 'true',
    usesYamlV2: isVersion0 || variable('GO_YAML_V3') === 'false',
    insecureDisabled: /^(1|t|T|true|True|TRUE)$/.test(variable('DISABLE_INSECURE_FEATURES')),
    inheritsSelectors: !/^true$|explicit-selector-inheritance/.test(variable('EXPERIMENTAL')),
  };
}
