interface LoadingFlags {
  file?: string;
  environment?: string;
  namespace?: string;
  stateValuesFile?: string[];
  stateValuesSet?: string[];
  stateValuesSetString?: string[];
  helmfileVersion?: string;
  color?: boolean;
}

export interface CheckFlags extends LoadingFlags {
  output: 'human' | 'json' | 'github' | 'sarif';
  rule?: string[];
  include?: string[];
  exclude?: string[];
}

export interface ListFlags extends LoadingFlags {
  output: 'table' | 'json';
  selector?: string[];
  kubeContext?: string;
  allowNoMatchingRelease?: true;
}

export function entryOptionsOf(flags: LoadingFlags) {
  const { namespace, stateValuesFile, stateValuesSet, stateValuesSetString } = flags;
  return { namespace, stateValuesFiles: stateValuesFile, stateValuesSet, stateValuesSetString };
}
