// One run of a chart over given values, as `helm template` does it, and trials of other values.
import { satisfiesConstraint } from '../../../../common/src/version-ranges';
import type { KeyPath } from '../../state/schema';
import { compareText, hasSeen, type Value, type ValueMap } from '../../template';
import { linesOf } from '../../text/lines';
import { spanOf, type Span } from '../../text/spans';
import {
  ChartError,
  finished,
  textOfFile,
  UnknownChart,
  type Chart,
  type Work,
} from '../model/chart';
import type { Installation } from '../model/installation';
import { Coalescer } from '../values/coalesce';
import { resolveDependencies, type ChartNode } from '../values/dependencies';
import { withEntry, withOnly } from '../values/entries';
import { schemaFaults, type SchemaFault } from '../values/schema';
import { rendererOf, type Renderer, type TemplateOutput } from './templates';

/** Where Helm would stop. */
export interface TemplateFailure {
  /** Helm's name for the template, with a line. */
  readonly where: string;
  /** A sentence, which is the chart's own where it refuses the values. */
  readonly message: string;
  /** In the chart. */
  readonly span: Span;
  /** Absent for a template that cannot be parsed. */
  readonly output?: TemplateOutput;
}

export class ChartRun {
  outputs: readonly TemplateOutput[] = [];
  private readonly coalescer: Coalescer;
  private readonly root: ChartNode;
  private renderer: Renderer | undefined;
  /** The first to need the values takes these. Templates change them, so each run needs its own. */
  private spare: ValueMap | undefined;

  /**
   * Throws a `ChartError` where Helm would not get as far as the templates. With `keys`, the chart's
   * own values are cut down to those.
   */
  constructor(
    chart: Chart,
    readonly given: ValueMap,
    readonly installation: Installation,
    keys?: ReadonlySet<string>,
  ) {
    const { name, isLibrary, kubeVersion: needed } = chart.metadata;
    const { helmVersion, kubeVersion } = installation;
    if (isLibrary) throw new ChartError(`${name} is a library chart, which cannot be installed.`);
    this.coalescer = new Coalescer(helmVersion);
    this.root = resolveDependencies(chart, given, this.coalescer);
    this.root.values = withOnly(this.root.values, keys);
    this.spare = this.values();
    if (needed && kubeVersion && !satisfiesConstraint(needed, kubeVersion))
      throw new ChartError(
        `${name} needs Kubernetes ${needed}, and is rendered for ${kubeVersion}. Set kubeVersion.`,
      );
  }

  /** A new tree of the given values over the chart's own. */
  values(given = this.given): ValueMap {
    return this.coalescer.valuesOf(this.root, given);
  }

  schemaFaults(): SchemaFault[] {
    return schemaFaults(this.root, (this.spare ??= this.values()));
  }

  /** Runs every template, and gives the first failure that is certain. Throws an `UnknownChart` past a limit. */
  *render(): Work<TemplateFailure | undefined> {
    const renderer = (this.renderer = yield* rendererOf(this.root, this.installation));
    const unparsed = this.failureAmong(renderer.placed.map(({ template }) => template));
    if (unparsed) return unparsed;
    const values = this.spare ?? this.values();
    this.spare = undefined;
    this.outputs = yield* renderer.run(values, this.installation);
    return this.failureAmong(this.outputs) ?? this.badManifests(true)[0];
  }

  /** The outputs that are no valid manifests, in the order in which Helm reads them. */
  badManifests(isCertain: boolean): TemplateFailure[] {
    return this.outputs
      .flatMap((output) => {
        const { problem, placed } = output;
        if (problem?.isCertain !== isCertain) return [];
        const message = `It gives no valid manifest, at line ${problem.line} of its output. ${problem.message}`;
        return { where: placed.name, message, span: problem.span, output };
      })
      .sort((a, b) => compareText(a.output.placed.name, b.output.placed.name));
  }

  /** Whether a template asked for one of the given values. */
  hasRead({ placed: { prefix }, sight }: TemplateOutput, path: KeyPath): boolean {
    const shared = prefix.findIndex((name, index) => path[index] !== name);
    if (shared < 0) return hasSeen(sight, ['Values', ...path.slice(prefix.length)]);
    return (
      shared === path.length ||
      (path[shared] === 'global' && hasSeen(sight, ['Values', ...path.slice(shared)]))
    );
  }

  /** What a template would give if one of the given values were another. Undefined where Helm would refuse that. */
  trial(output: TemplateOutput, path: KeyPath, value: Value): TemplateOutput | undefined {
    const earlier = this.outputs.slice(0, this.outputs.indexOf(output));
    const only = [...earlier.filter(({ changesData }) => changesData), output].map(
      ({ placed }) => placed,
    );
    try {
      const values = this.values(withEntry(this.given, path, value));
      return this.renderer && finished(this.renderer.run(values, this.installation, only)).at(-1);
    } catch (error) {
      if (error instanceof ChartError) return undefined;
      throw error;
    }
  }

  /** Helm stops at the first fault. One under an unknown condition may never be met. */
  private failureAmong(
    sources: readonly (TemplateOutput | Pick<TemplateOutput, 'faults'>)[],
  ): TemplateFailure | undefined {
    const source = sources.find(({ faults }) => faults.some(({ certain }) => certain));
    const fault = source?.faults.find(({ certain }) => certain);
    if (!source || !fault) return undefined;
    const { name, file } =
      this.renderer?.placed.find((one) => one.file.path === fault.span.file) ?? {};
    const line = file && linesOf(textOfFile(file)).positionAt(fault.span.start).line + 1;
    const where = name ? `${name}:${line}` : fault.span.file;
    if (fault.kind === 'limit')
      throw new UnknownChart(`${where} does more work than we allow a template`);
    return {
      where,
      message: fault.message,
      span: spanOf(fault.span),
      output: 'placed' in source ? source : undefined,
    };
  }
}
