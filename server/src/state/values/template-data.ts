// Builds what `.` is in helmfile's templates, with the names and types of its Go structs.
import { StringMap, Struct, type Value, type ValueMap } from '../../template';
import type { YamlNode } from '../../yaml';
import type { EnvironmentScope } from '../model';
import { patch } from './merge';
import { noteSensitive } from './places';

/** What `.Release` holds. Texts may have placeholders. */
export interface ReleaseData {
  readonly name: string;
  readonly namespace: string;
  readonly chart: string;
  readonly version: string;
  readonly kubeContext: string;
  readonly labels: ReadonlyMap<string, string>;
  /** The node that a field or a label is written in, which tells whether its value may be shown. */
  readonly nodeOf: (field: ReleaseField) => YamlNode | undefined;
  readonly nodeOfLabel: (key: string) => YamlNode | undefined;
}

type ReleaseField = keyof typeof releaseFields;

const releaseFields = {
  name: 'Name',
  namespace: 'Namespace',
  chart: 'Chart',
  kubeContext: 'KubeContext',
  version: 'ChartVersion',
};

/** The flags and top-level keys that override a field for all releases of a state file. */
export interface StateOverrides {
  readonly namespace: string;
  readonly kubeContext: string;
  readonly chart: string;
}

/** `.` in a state file, a base and a file of state values. */
export function stateData(scope: EnvironmentScope, values: ValueMap, namespace: string): Value {
  return new Struct('*state.EnvironmentTemplateData', {
    Environment: environmentData(scope),
    Namespace: namespace,
    Values: values,
    StateValues: values,
  });
}

/** `.` in a release's fields and values files. */
export function releaseData(
  scope: EnvironmentScope,
  values: ValueMap,
  overrides: StateOverrides,
  release: ReleaseData,
): Value {
  return new Struct('state.releaseTemplateData', {
    Environment: environmentData(scope),
    Release: releaseStruct(release),
    Values: values,
    StateValues: values,
    KubeContext: overrides.kubeContext,
    Namespace: overrides.namespace,
    Chart: overrides.chart,
  });
}

/** The parts of a scope that a render depends on, to be compared with `===` by the cache. */
export function scopeInputs(scope: EnvironmentScope): unknown[] {
  return [scope.kubeContext, scope.defaults, scope.values, scope.overrides];
}

function releaseStruct(release: ReleaseData): Value {
  const labels = new StringMap(release.labels);
  const struct = new Struct('state.releaseTemplateDataRelease', {
    Name: release.name,
    Namespace: release.namespace,
    Labels: labels,
    Chart: release.chart,
    ChartVersion: release.version,
    KubeContext: release.kubeContext,
  });
  for (const [field, name] of Object.entries(releaseFields)) {
    noteSensitive(struct.fields as ValueMap, name, release.nodeOf(field as ReleaseField));
  }
  for (const key of labels.keys()) noteSensitive(labels, key, release.nodeOfLabel(key));
  return struct;
}

const environments = new WeakMap<EnvironmentScope, Value>();

function environmentData(scope: EnvironmentScope): Value {
  const data =
    environments.get(scope) ??
    new Struct('environment.Environment', {
      Name: scope.name,
      KubeContext: scope.kubeContext,
      Values: patch(scope.values, scope.overrides),
      Defaults: scope.defaults,
      CLIOverrides: scope.overrides,
    });
  environments.set(scope, data);
  return data;
}
