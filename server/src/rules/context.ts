import type { Load } from '../state/model';

export interface DiagnoseOptions {
  /** Nothing that we can see includes the entry, yet its name is not one of helmfile's defaults. */
  readonly orphan?: boolean;
  /** Another extension already reports syntax errors in plain YAML files. */
  readonly otherYamlChecker?: boolean;
  /** Told of an exception in a rule. The other rules run all the same. */
  readonly onError: (error: unknown, code: string) => void;
}

export interface Context extends DiagnoseOptions {
  readonly load: Load;
}
