// Works out which subcharts take part in a release, under which names, and what their parents import.
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import { Unknown, type Value, type ValueMap } from '../../template';
import { textIn } from '../loading/metadata';
import { ChartError, type Chart, type Dependency } from '../model/chart';
import { valueAt } from '../model/yaml';
import { copyOf, type Coalescer } from './coalesce';

/** A chart in its place within one release. */
export interface ChartNode {
  readonly chart: Chart;
  /** Its alias, if it has one. */
  readonly name: string;
  /** Its own values, with those of its subcharts and those that it imports. */
  values: ValueMap;
  children: ChartNode[];
  /** The dependencies that are enabled. */
  dependencies?: readonly Dependency[];
  /** Set where an unknown decides whether it takes part. */
  unknownCondition?: Unknown;
}

export function resolveDependencies(
  chart: Chart,
  given: ValueMap,
  coalescer: Coalescer,
): ChartNode {
  const missing = chart.metadata.dependencies?.find(
    ({ name }) => !chart.subcharts.some(({ metadata }) => metadata.name === name),
  );
  if (missing)
    throw new ChartError(
      `Chart.yaml names the dependency ${missing.name}, which is not in charts/.`,
    );
  const root = nodeOf(chart);
  chooseChildren(root, given, '', coalescer);
  importValues(root, coalescer);
  return root;
}

/** The chart with every subchart that any values could switch on. */
export function withEverySubchart(chart: Chart, alias = ''): ChartNode {
  const children = childrenOf(chart).map((child) => withEverySubchart(child.chart, child.name));
  return { ...nodeOf(chart, alias), children };
}

function childrenOf({ metadata, subcharts }: Chart): ChartNode[] {
  const { dependencies = [] } = metadata;
  const fits = ({ name, version }: Dependency, subchart: Chart) =>
    subchart.metadata.name === name &&
    satisfiesConstraint(version, subchart.metadata.version) === true;
  const unnamed = subcharts.filter((subchart) => !dependencies.some((one) => fits(one, subchart)));
  const named = dependencies.flatMap((dependency) => {
    const subchart = subcharts.find((one) => fits(dependency, one));
    return subchart ? nodeOf(subchart, dependency.alias) : [];
  });
  return [...unnamed.map((subchart) => nodeOf(subchart)), ...named];
}

function nodeOf(chart: Chart, alias = ''): ChartNode {
  const { metadata, values, subcharts } = chart;
  const children = subcharts.map((subchart) => nodeOf(subchart));
  return {
    chart,
    name: alias || metadata.name,
    values,
    children,
    dependencies: metadata.dependencies,
  };
}

/** `path` leads from the top of the values to those of `node`, and ends in a dot unless it is empty. */
function chooseChildren(
  node: ChartNode,
  given: ValueMap,
  path: string,
  coalescer: Coalescer,
): void {
  const { dependencies, chart } = node;
  if (!dependencies) return;
  node.children = childrenOf(chart);

  const values = coalescer.valuesOf(node, given);
  const verdicts = new Map(
    dependencies.map((one) => [one.alias || one.name, isEnabled(one, values, path)]),
  );
  node.dependencies = dependencies.filter((one) => verdicts.get(one.alias || one.name));
  node.children = node.children.filter(({ name }) => verdicts.get(name) !== false);
  for (const child of node.children) {
    const verdict = verdicts.get(child.name);
    child.unknownCondition = verdict instanceof Unknown ? verdict : node.unknownCondition;
    chooseChildren(child, values, `${path}${child.name}.`, coalescer);
  }
}

/** The first condition that is a boolean decides. Without one, any tag that is true beats those that are false. */
function isEnabled(
  { condition, tags }: Dependency,
  values: ValueMap,
  path: string,
): boolean | Unknown {
  const decides = (value: Value | undefined) =>
    typeof value === 'boolean' || value instanceof Unknown;
  const paths = condition.trim().split(',').filter(Boolean);
  const byCondition = paths.map((one) => valueAt(values, path + one)).find(decides);
  if (byCondition !== undefined) return byCondition;
  const table = values.get('tags');
  const byTags = tags.map((tag) => (table instanceof Map ? table.get(tag) : table)).filter(decides);
  return byTags.includes(true) || (byTags.find((one) => one !== false) ?? byTags.length === 0);
}

function importValues(node: ChartNode, coalescer: Coalescer): void {
  for (const child of node.children) importValues(child, coalescer);
  if (!node.dependencies?.length) return;
  const values = coalescer.valuesOf(node, new Map(), true);
  const imported: ValueMap = new Map();
  for (const { name, alias, importValues: items } of node.dependencies) {
    for (const item of items) {
      const [child, parent] =
        typeof item === 'string'
          ? [`exports.${item}`, '.']
          : [textIn(item, 'child'), textIn(item, 'parent')];
      const table = valueAt(values, `${alias || name}.${child}`);
      if (!(table instanceof Map)) continue;
      const keys = parent === '.' ? [] : parent.split('.');
      const placed = keys.reduceRight((inner: ValueMap, key) => new Map([[key, inner]]), table);
      coalescer.fill(imported, copyOf(placed), true);
    }
  }
  node.values = coalescer.fill(values, imported, true);
}
