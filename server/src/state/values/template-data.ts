// Builds what `.` is in helmfile's templates, with the names and types of its Go structs.
import { cached } from '../../../../common/src/collections';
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
  const own = scope.has.environmentHoldsDefaults ? values : patch(scope.values, scope.overrides);
  return new Struct('*state.EnvironmentTemplateData', {
    Environment: environmentData(scope, own),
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
    Environment: cached(environments, scope, () => environmentData(scope, scope.values)),
    Release: releaseStruct(release, scope),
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

function releaseStruct(release: ReleaseData, { has }: EnvironmentScope): Value {
  const labels = new StringMap(release.labels);
  const struct = new Struct('state.releaseTemplateDataRelease', {
    Name: release.name,
    Namespace: release.namespace,
    Labels: labels,
    Chart: release.chart,
    ...(has.chartVersionField && { ChartVersion: release.version }),
    KubeContext: release.kubeContext,
  });
  for (const [field, name] of Object.entries(releaseFields)) {
    noteSensitive(struct.fields as ValueMap, name, release.nodeOf(field as ReleaseField));
  }
  for (const key of labels.keys()) noteSensitive(labels, key, release.nodeOfLabel(key));
  return struct;
}

/** `.Environment` of releases, which all releases of a state share. */
const environments = new WeakMap<EnvironmentScope, Value>();

function environmentData(scope: EnvironmentScope, values: ValueMap): Value {
  return new Struct('environment.Environment', {
    Name: scope.name,
    KubeContext: scope.kubeContext,
    Values: values,
    Defaults: scope.defaults,
    ...(scope.has.layeredValues && { CLIOverrides: scope.overrides }),
  });
}
