// Reads Chart.yaml, and the requirements.yaml that older charts have beside it.
import { parseVersion } from '../../../../common/src/versions';
import { formatValue, type Value, type ValueMap } from '../../template';
import type { YamlScalar } from '../../yaml';
import { ChartError, type Dependency, type Metadata } from '../model/chart';

/** Helm's fields are strings, so it prints a number back: `1.10` becomes `1.1`. */
export function scalarAsText({ value }: YamlScalar): Value {
  return typeof value === 'number' || typeof value === 'bigint' ? formatValue(value) : value;
}

export function metadataOf(written: ValueMap, file: string): Metadata {
  const refuse = (problem: string) => new ChartError(`${file} ${problem}.`);
  const [name, version, type] = ['name', 'version', 'type'].map((key) => textIn(written, key));
  if (!name || name.includes('/')) throw refuse('needs a name, with no slash in it');
  if (!version || !parseVersion(version)) throw refuse('needs a version such as 1.2.3');
  if (type && type !== 'application' && type !== 'library')
    throw refuse('has a type other than application or library');

  const listed = written.get('dependencies');
  const dependencies = Array.isArray(listed) ? listed.map(dependencyOf) : undefined;
  const names = dependencies?.map((one) => one.alias || one.name) ?? [];
  const repeated = names.find((one, index) => names.indexOf(one) < index);
  if (repeated !== undefined)
    throw refuse(`has two dependencies called ${repeated}. Give one an alias`);
  const kubeVersion = textIn(written, 'kubeVersion');
  return { name, version, kubeVersion, isLibrary: type === 'library', dependencies, written };
}

function dependencyOf(written: Value): Dependency {
  return {
    name: textIn(written, 'name'),
    version: textIn(written, 'version'),
    repository: textIn(written, 'repository'),
    alias: textIn(written, 'alias'),
    condition: textIn(written, 'condition'),
    tags: listIn(written, 'tags').map(formatValue),
    importValues: listIn(written, 'import-values'),
  };
}

export function textIn(map: Value, key: string): string {
  return formatValue((map instanceof Map ? map.get(key) : undefined) ?? '');
}

export function listIn(map: Value, key: string): Value[] {
  const value = map instanceof Map ? map.get(key) : undefined;
  return Array.isArray(value) ? value : [];
}
