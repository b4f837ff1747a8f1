// What a load is asked to do: the counterparts of helmfile's flags and variables.
import { capabilitiesOf, type Capabilities } from '../../../../common/src/capabilities';
import type { Variables } from '../../../../common/src/variables';
import type { YamlLibrary } from '../../template';
import type { LoadCache } from '../caching/load-cache';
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
  /** The user's helmfile, such as `1.5.2`. Without it, the newest that we know is assumed. */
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
export function settingsOf(options: Omit<LoadOptions, 'files'>) {
  const has = capabilitiesOf(options.helmfileVersion);
  const variable = (name: string, isKnown = true) =>
    (isKnown && options.variables?.[`HELMFILE_${name}`]) || '';
  const isOn = (name: string, isKnown = true) =>
    /^(1|t|T|true|True|TRUE)$/.test(variable(name, isKnown));
  const isV1Mode = variable('V1MODE', has.version0Variables) === 'true';
  const remoteDisabled = isOn('DISABLE_INSECURE_FEATURES');
  const functionsDisabled = isOn('DISABLE_INSECURE_TEMPLATE_FUNCTIONS', has.disableVariables);
  return {
    cwd: options.cwd,
    file: options.file || variable('FILE_PATH'),
    environment: options.environment || variable('ENVIRONMENT') || defaultEnvironment,
    namespace: options.namespace || variable('NAMESPACE', has.flagVariables),
    kubeContext: options.kubeContext || variable('KUBE_CONTEXT', has.flagVariables),
    stateValuesFiles: options.stateValuesFiles ?? [],
    stateValuesSet: options.stateValuesSet ?? [],
    stateValuesSetString: options.stateValuesSetString ?? [],
    version: options.helmfileVersion,
    has,
    /** A 0.x that is told to read files as 1.x does. */
    isV1Mode,
    /** A 0.x in its own mode, which renders every file twice and forgives the order of keys. */
    isVersion0: has.rendersEveryFile && !isV1Mode,
    cacheFolder: variable('CACHE_HOME') || options.cacheFolder,
    hasVariables: options.variables !== undefined,
    rendersYaml: variable('RENDER_YAML', has.renderYamlVariable) === 'true',
    yamlLibrary: yamlLibraryOf(has, isV1Mode, variable),
    remoteDisabled,
    hooksDisabled: isOn('DISABLE_HOOKS', has.disableVariables),
    insecureDisabledBy:
      (remoteDisabled && 'HELMFILE_DISABLE_INSECURE_FEATURES') ||
      (functionsDisabled && 'HELMFILE_DISABLE_INSECURE_TEMPLATE_FUNCTIONS') ||
      undefined,
    skipsInsecure: isOn('SKIP_INSECURE_TEMPLATE_FUNCTIONS', has.version0Variables && !isV1Mode),
    inheritsSelectors: !/^true$|explicit-selector-inheritance/.test(variable('EXPERIMENTAL')),
  };
}

function yamlLibraryOf(
  has: Capabilities,
  isV1Mode: boolean,
  variable: (name: string) => string,
): YamlLibrary {
  const choice = variable(has.yamlV3 ? 'GO_YAML_V3' : 'GOCCY_GOYAML');
  const isModern = choice === 'true' || (choice !== 'false' && (has.modernYaml || isV1Mode));
  if (!isModern) return 'v2';
  return has.yamlV3 ? 'v3' : 'goccy';
}
