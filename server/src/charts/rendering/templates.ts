// Runs the templates of a chart with Helm's data, and reuses the output of those that would see the same.
import { cached } from '../../../../common/src/collections';
import {
  closedHost,
  isWatched,
  looksAlike,
  render,
  SourceMap,
  TextCache,
  watched,
  watching,
  withoutWord,
  type Body,
  type Dialect,
  type Fragment,
  type RenderOptions,
  type Sight,
  type TemplateFault,
  type Unknown,
  type Value,
  type ValueMap,
} from '../../template';
import type { Chart, Work } from '../model/chart';
import { helmHas } from '../model/helm-versions';
import type { Installation } from '../model/installation';
import type { ChartNode } from '../values/dependencies';
import { capabilitiesObject, chartObject, filesObject, methodOf, valuesObject } from './built-ins';
import { helmFunctions, noValue } from './functions';
import { definitionsOf, everyNode, isPartial, placeTemplates, type PlacedTemplate } from './layout';
import { manifestsIn, type Manifests } from './manifests';

export interface TemplateOutput extends Manifests {
  readonly placed: PlacedTemplate;
  /** It may hold placeholders. */
  readonly text: string;
  readonly faults: readonly TemplateFault[];
  /** What the template saw of its data. */
  readonly sight: Sight;
  /** Set where it changed its data, which the templates after it then see. */
  readonly changesData: boolean;
}

/** How many outputs are kept for a template, for the releases and environments that share a chart. */
const mostOutputs = 8;
/** The same for a definition, which several subcharts may call. */
const mostIncluded = 3;

const renderers = new WeakMap<Chart, TextCache<Renderer>>();

/** `root` must have been made of its chart by `resolveDependencies`. */
export function* rendererOf(root: ChartNode, installation: Installation): Work<Renderer> {
  const { helmVersion, kubeVersion, apiVersions, findsNothing } = installation;
  const parts = everyNode(root).map(({ node, prefix }) => [
    prefix,
    node.dependencies?.map(({ name }) => name),
    node.unknownCondition?.reason,
  ]);
  const key = JSON.stringify([parts, helmVersion, kubeVersion, apiVersions, findsNothing]);
  const known = cached(renderers, root.chart, () => new TextCache<Renderer>(mostOutputs));
  const placed = known.peek(key)?.placed ?? (yield* placeTemplates(root, helmVersion));
  return known.get(key, () => new Renderer(root, placed, installation));
}

/** A chart with some of its subcharts, for one version of Helm and one cluster. */
export class Renderer {
  private readonly definitions: ReadonlyMap<string, Body>;
  private readonly capabilities: Value;
  /** These stay the same objects from run to run, which is how a template is known to see the same. */
  private readonly constants = new Map<ChartNode, { chart: Value; files: ValueMap }>();
  private readonly templateObjects = new Map<PlacedTemplate, ValueMap>();
  private readonly included = new Map<Body, { output: Fragment; sight: Sight }[]>();
  private readonly outputs = new Map<PlacedTemplate, TemplateOutput[]>();

  constructor(
    private readonly root: ChartNode,
    readonly placed: readonly PlacedTemplate[],
    private readonly cluster: Omit<Installation, 'name' | 'namespace'>,
  ) {
    this.definitions = new Map(
      [...definitionsOf(placed)].flatMap(([name, bodies]) =>
        bodies.slice(-1).map((body) => [name, body]),
      ),
    );
    this.capabilities = capabilitiesObject(cluster);
  }

  /**
   * It ends at the first template that fails. They may change `values`, and later ones see that. With `only`, just those templates run,
   * as a trial that is not kept.
   */
  *run(
    values: ValueMap,
    installation: Installation,
    only?: readonly PlacedTemplate[],
  ): Work<TemplateOutput[]> {
    const data = this.dataOf(watched(values, true), installation);
    const outputs: TemplateOutput[] = [];
    for (const placed of only ?? this.placed) {
      const own = data.get(placed.prefix.join('/'));
      if (!own || isPartial(placed)) continue;
      const { name: Name, basePath: BasePath } = placed;
      own.dot.set(
        'Template',
        cached(this.templateObjects, placed, () => new Map(Object.entries({ Name, BasePath }))),
      );
      const kept = this.outputs.get(placed) ?? [];
      let output = kept.find(({ sight }) => looksAlike(sight, own.dot));
      if (!output) {
        output = this.runOne(placed, own.dot, own.unknownCondition);
        yield;
      }
      outputs.push(output);
      const mayBeKept =
        !only && !output.changesData && !output.faults.some(({ kind }) => kind === 'limit');
      if (mayBeKept && kept[0] !== output)
        this.outputs.set(placed, [...new Set([output, ...kept])].slice(0, mostOutputs));
      if (!only && output.faults.some(({ certain }) => certain)) break;
    }
    return outputs;
  }

  /** A chart calls its helpers for names and labels hundreds of times, and they mostly see the same. */
  private readonly reuse: Dialect['reuse'] = (body, data, run) => {
    if (!isWatched(data)) return run().output;
    const kept = this.included.get(body) ?? [];
    const earlier = kept.find(({ sight }) => looksAlike(sight, data));
    if (earlier) return earlier.output;
    const [{ output, isPure }, sight] = watching(data, run);
    if (isPure) this.included.set(body, [{ output, sight }, ...kept].slice(0, mostIncluded));
    return output;
  };

  /** Its results are written out field by field, since a spread that is followed by more fields is slow. */
  private runOne(
    placed: PlacedTemplate,
    dot: ValueMap,
    unknownCondition: Unknown | undefined,
  ): TemplateOutput {
    const { helmVersion, findsNothing } = this.cluster;
    const functions = helmFunctions(helmVersion, findsNothing);
    const { definitions } = this;
    const renderWith = (options: RenderOptions, reuse?: Dialect['reuse']) => {
      const dialect = { functions, definitions, methodOf, missingKeysAreNil: true, reuse };
      const printed = render(placed.template, dot, closedHost, options, dialect);
      const { map, faults, mutated } = printed;
      const whole = { text: printed.text, pieces: map.pieces, unknownRegions: map.unknownRegions };
      const { text, pieces, unknownRegions } = withoutWord(whole, noValue);
      return { text, pieces, unknownRegions, faults, mutated };
    };
    const [rendering, sight] = watching(dot, () =>
      renderWith({ keepMutations: true, unmapped: true }, this.reuse),
    );
    const { text } = rendering;
    const map = new SourceMap(placed.template, [], rendering.unknownRegions);
    // Only an invalid manifest needs to know what printed it, and is rendered again for that.
    const sourceAt = (offset: number) => {
      const mapped = renderWith({});
      return new SourceMap(placed.template, mapped.text === text ? mapped.pieces : [], []).toSource(
        offset,
        offset + 1,
      );
    };
    const faults = rendering.faults.map((fault) =>
      unknownCondition && fault.kind !== 'limit' ? { ...fault, certain: false } : fault,
    );
    const keepsBlanks = helmHas(helmVersion, 'keepsTrailingBlanks');
    // Diagnostics take `lookup` for unknown, so a run in which it finds nothing only shows objects.
    const seeksMisprints = !findsNothing;
    const { manifests, problem, misprints } = manifestsIn(
      { name: placed.name, text, map, sourceAt, unknownCondition },
      { keepsBlanks, seeksMisprints },
    );
    const changesData = rendering.mutated;
    return { manifests, problem, misprints, placed, text, faults, sight, changesData };
  }

  /** The dot of the templates of each chart, by the names of the subcharts that lead to it. */
  private dataOf(values: ValueMap, { name, namespace }: Installation) {
    const release = {
      Name: name,
      Namespace: namespace,
      IsUpgrade: false,
      IsInstall: true,
      Revision: 1n,
      Service: 'Helm',
    };
    const Release = watched(new Map(Object.entries(release)));
    const data = new Map<string, { dot: ValueMap; unknownCondition: Unknown | undefined }>();
    const enter = (
      node: ChartNode,
      prefix: readonly string[],
      own: Value | undefined,
    ): ValueMap => {
      const Values = valuesObject(own instanceof Map ? own : watched(new Map()));
      const subcharts = node.children.map(
        (child) =>
          [child.name, enter(child, [...prefix, child.name], Values.get(child.name))] as const,
      );
      const { chart, files } = cached(this.constants, node, () => ({
        chart: chartObject(node, node === this.root, this.cluster.helmVersion),
        files: filesObject(node.chart.files),
      }));
      const dot = new Map<string, Value>([
        ['Chart', chart instanceof Map ? watched(new Map(chart)) : chart],
        ['Files', files],
        ['Release', Release],
        ['Capabilities', this.capabilities],
        ['Values', Values],
        ['Subcharts', watched(new Map(subcharts))],
      ]);
      data.set(prefix.join('/'), { dot: watched(dot), unknownCondition: node.unknownCondition });
      return dot;
    };
    enter(this.root, [], values);
    return data;
  }
}
