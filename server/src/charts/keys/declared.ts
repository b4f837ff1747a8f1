// What a chart's folder says of its values, even where Helm could not load it.
import type { Value } from '../../template';
import { nameOf } from '../../text/paths';
import { chartLimits, type Chart, type ChartFiles } from '../model/chart';
import { readYaml, valueOf } from '../model/yaml';

/**
 * A chart with nothing but its defaults and its schema, which is not fit to render. It serves while
 * a local chart is half-typed, or lacks a dependency.
 */
export function declaredChart(files: ChartFiles, folder: string, helmVersion: string): Chart {
  const [defaults, schema] = ['values.yaml', 'values.schema.json'].map((name) => {
    const path = `${folder}/${name}`;
    const bytes = files.bytes(path, chartLimits.fileSize);
    return 'problem' in bytes ? undefined : { name, path, bytes };
  });
  const [document] = readYaml(defaults?.bytes.toString() ?? '').documents;
  const values = document && valueOf(document);
  return {
    metadata: {
      name: nameOf(folder),
      version: '',
      kubeVersion: '',
      isLibrary: false,
      written: new Map(),
    },
    values: values instanceof Map ? values : new Map<string, Value>(),
    helmVersion,
    schema,
    sources: [defaults, schema].filter((file) => file !== undefined),
    templates: [],
    files: [],
    subcharts: [],
  };
}
