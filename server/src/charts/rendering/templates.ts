// Runs every template of a chart and of its subcharts, in Helm's order and with Helm's data.
import { cached } from '../../../../common/src/collections';
import {
  compareText,
  fromBytes,
  isBlank,
  parse,
  render,
  Unknown,
  type Body,
  type Template,
  type TemplateFault,
  type TemplateHost,
  type Value,
  type ValueMap,
} from '../../template';
import { linesOf } from '../../text/lines';
import { nameOf } from '../../text/paths';
import { ChartError, UnknownChart, type ChartFile } from '../model/chart';
import type { ChartNode } from '../values/dependencies';
import {
  capabilitiesObject,
  chartObject,
  filesObject,
  methodOf,
  valuesObject,
  type Cluster,
} from './built-ins';
import { helmFunctions, noValue } from './functions';

export interface Installation extends Cluster {
  readonly name: string;
  readonly namespace: string;
  readonly helmVersion: string;
}

export interface RenderedFile {
  /** Helm's name for its template, such as `app/charts/db/templates/service.yaml`. */
  readonly name: string;
  readonly text: string;
  /** Set where some or all of the text is there only if an unknown turns out one way. */
  readonly unknownCondition?: Unknown;
}

interface PlacedTemplate {
  readonly name: string;
  readonly basePath: string;
  readonly file: ChartFile;
  readonly node: ChartNode;
  /** The dot of every template of its chart. */
  readonly data: ValueMap;
}

const nothing = () => undefined;

/** No function of a chart looks outside of it. */
const closedHost: TemplateHost = {
  readFile: nothing,
  readDir: nothing,
  stat: nothing,
  env: nothing,
  partials: () => [],
};

/** A chart is loaded for one version of Helm, so each of its files is parsed in one way. */
const parsed = new WeakMap<ChartFile, Template>();

/** Templates may change `values`, and later ones see that. Throws a `ChartError` or an `UnknownChart`. */
export function renderTemplates(
  root: ChartNode,
  values: ValueMap,
  installation: Installation,
): RenderedFile[] {
  const functions = helmFunctions(installation.helmVersion);
  const depthOf = ({ name }: PlacedTemplate) => name.split('/').length;
  const placed = templatesOf(root, values, installation).sort(
    (a, b) => depthOf(b) - depthOf(a) || compareText(b.name, a.name),
  );
  const templateOf = ({ file }: PlacedTemplate) =>
    cached(parsed, file, () => parse(fromBytes(file.bytes), file.path, 0, functions));

  const definitions = new Map<string, Body>();
  for (const one of placed) {
    const template = templateOf(one);
    refuseFaults(template.faults, placed);
    definitions.set(one.name, template);
    for (const { name, body } of template.definitions)
      if (!definitions.has(name.value) || !isBlank(body)) definitions.set(name.value, body);
  }

  const dialect = { functions, definitions, methodOf, missingKeysAreNil: true };
  return placed.flatMap((one) => {
    const { name, basePath, data, node } = one;
    if (nameOf(name).startsWith('_')) return [];
    data.set(
      'Template',
      new Map([
        ['Name', name],
        ['BasePath', basePath],
      ]),
    );
    const { text, map, faults } = render(
      templateOf(one),
      data,
      closedHost,
      { keepMutations: true },
      dialect,
    );
    if (!node.unknownCondition) refuseFaults(faults, placed);
    const unknownCondition = node.unknownCondition ?? map.unknownRegions[0]?.unknown;
    return { name, text: text.replaceAll(noValue, ''), unknownCondition };
  });
}

function templatesOf(
  root: ChartNode,
  values: ValueMap,
  installation: Installation,
): PlacedTemplate[] {
  const { name, namespace, helmVersion } = installation;
  const release = new Map<string, Value>(
    Object.entries({
      Name: name,
      Namespace: namespace,
      IsUpgrade: false,
      IsInstall: true,
      Revision: 1n,
      Service: 'Helm',
    }),
  );
  const ofBuild = new Unknown('it differs between builds of Helm', { file: '', start: 0, end: 0 });
  const capabilities = capabilitiesObject(installation, helmVersion, ofBuild);
  const placed: PlacedTemplate[] = [];

  const enter = (node: ChartNode, path: string, own: Value | undefined): ValueMap => {
    const ownValues = valuesObject(own instanceof Map ? own : new Map<string, Value>());
    const subcharts = node.children.map(
      (child) =>
        [
          child.name,
          enter(child, `${path}/charts/${child.name}`, ownValues.get(child.name)),
        ] as const,
    );
    const data = new Map<string, Value>([
      ['Chart', chartObject(node, node === root, helmVersion)],
      ['Files', filesObject(node.chart)],
      ['Release', release],
      ['Capabilities', capabilities],
      ['Values', ownValues],
      ['Subcharts', new Map(subcharts)],
    ]);
    for (const file of node.chart.templates) {
      if (node.chart.metadata.isLibrary && !nameOf(file.name).startsWith('_')) continue;
      placed.push({
        name: `${path}/${file.name}`,
        basePath: `${path}/templates`,
        file,
        node,
        data,
      });
    }
    return data;
  };
  enter(root, root.name, values);
  return placed;
}

/** Helm stops at the first fault. One under an unknown condition may never be met. */
function refuseFaults(faults: readonly TemplateFault[], placed: readonly PlacedTemplate[]): void {
  const fault = faults.find(({ certain }) => certain);
  if (!fault) return;
  const { name, file } = placed.find((one) => one.file.path === fault.span.file) ?? {};
  const line = file && linesOf(fromBytes(file.bytes)).positionAt(fault.span.start).line + 1;
  const place = name ? `${name}:${line}` : fault.span.file;
  if (fault.kind === 'limit')
    throw new UnknownChart(`${place} does more work than we allow a template`);
  throw new ChartError(`${place}: ${fault.message}`);
}
