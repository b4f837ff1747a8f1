// Finds which values a chart can read, under any setting and with all its subcharts.
import { cached } from '../../../../common/src/collections';
import type { KeyPath } from '../../state/schema';
import {
  anything,
  constant,
  DataKey,
  Dictionary,
  fromBytes,
  TemplateReader,
  type Body,
  type Reads,
  type Shapes,
  type Value,
  type ValueMap,
} from '../../template';
import type { Span } from '../../text/spans';
import { finished, type Chart, type Work } from '../model/chart';
import { helmFunctions } from '../rendering/functions';
import { definitionsOf, everyNode, isPartial, pathOf, placeTemplates } from '../rendering/layout';
import { withEverySubchart, type ChartNode } from '../values/dependencies';
import { entriesOf, holdsBraces } from '../values/entries';
import { KeyCursor } from './key-cursor';

/** A text among values that holds an action, which the chart may render with `tpl`. */
interface TemplateText {
  readonly path: KeyPath;
  readonly text: string;
}

const unknownFields = {
  Version: anything,
  AppVersion: anything,
  Annotations: anything,
  Dependencies: anything,
};

const inProgress = new WeakMap<Chart, Work<ChartKeys>>();
const known = new WeakMap<Chart, ChartKeys>();

export function keysOf(chart: Chart): ChartKeys {
  return finished(findingKeys(chart));
}

/** If this is dropped half-way, the next call goes on from there. */
export function* findingKeys(chart: Chart): Work<ChartKeys> {
  for (let keys; ; yield) {
    if ((keys = known.get(chart))) return keys;
    const work = cached(inProgress, chart, () => ChartKeys.read(chart));
    // It is put back only after a step that did not throw, since a generator that has thrown is spent.
    inProgress.delete(chart);
    const step = work.next();
    if (step.done) known.set(chart, step.value);
    else inProgress.set(chart, work);
  }
}

export class ChartKeys {
  private readonly values = new DataKey();
  private readonly reader: TemplateReader;
  private readonly defaultTexts: TemplateText[];
  private hasSyntaxError = false;
  private plainTop: KeyCursor | undefined;

  private constructor(
    private readonly root: ChartNode,
    private readonly definitions: ReadonlyMap<string, readonly Body[]>,
  ) {
    this.reader = this.newReader();
    this.defaultTexts = everyNode(root).flatMap(({ node, prefix }) =>
      templateTextsIn(node.chart.values, prefix),
    );
  }

  static *read(chart: Chart): Work<ChartKeys> {
    const root = withEverySubchart(chart);
    const placed = yield* placeTemplates(root, chart.helmVersion);
    const keys = new ChartKeys(root, definitionsOf(placed));
    const { reader } = keys;
    keys.hasSyntaxError = placed.some(({ template }) => template.faults.length > 0);
    const data = new Map<string, Shapes>();
    const files = everyNode(root).map(({ node, prefix }) => {
      const key = new DataKey();
      data.set(prefix.join('/'), keys.dataOf(node, prefix, key, data));
      keys.noteSwitches(node, prefix);
      return { key, texts: node.chart.files };
    });
    for (const one of placed.filter((each) => !isPartial(each))) {
      reader.read(one.template, data.get(one.prefix.join('/')) ?? []);
      yield;
    }
    for (const { key, texts } of files) {
      const dot = templateDataWithin(reader.reads, key);
      for (const { bytes, path } of dot.length > 0 ? texts : []) {
        if (bytes.includes('{{')) reader.readText(fromBytes(bytes), dot, path);
        yield;
      }
    }
    keys.readTexts(reader, keys.defaultTexts);
    return keys;
  }

  /** False where the chart may read more than was found, and for one that has no template yet. */
  get isComplete(): boolean {
    return this.reader.isComplete && !this.hasSyntaxError && this.definitions.size > 0;
  }

  /** The keys below a path that templates read by name. */
  namesAt(path: KeyPath): string[] {
    return this.top().at(path).namesRead();
  }

  sitesOf(path: KeyPath): Span[] {
    return this.top().at(path).sites();
  }

  /** With `given`, it also knows what the user's own texts read where the chart renders them. */
  top(given?: ValueMap): KeyCursor {
    const texts = given ? templateTextsIn(given, []) : [];
    if (texts.length === 0) return (this.plainTop ??= this.cursorOver(this.reader));
    const reader = this.newReader();
    this.readTexts(reader, [...texts, ...this.defaultTexts]);
    return this.cursorOver(reader);
  }

  /** One text may hand another to `tpl`, so this goes on until a round finds no more. */
  private readTexts(reader: TemplateReader, texts: readonly TemplateText[]): void {
    const top = this.cursorOver(reader);
    const left = texts.filter(({ path, text }) => {
      const cursor = top.at(path);
      const data = cursor.templateData;
      if (data.length > 0) reader.readText(text, data, cursor.sites()[0]);
      return data.length === 0;
    });
    if (left.length > 0 && left.length < texts.length) this.readTexts(reader, left);
  }

  private cursorOver(reader: TemplateReader): KeyCursor {
    return KeyCursor.atTop([...new Set([this.reader.reads, reader.reads])], this.values, this.root);
  }

  private newReader(): TemplateReader {
    return new TemplateReader(helmFunctions(this.root.chart.helmVersion), this.definitions);
  }

  /** `others` has the data of the node's subcharts already. */
  private dataOf(
    node: ChartNode,
    prefix: readonly string[],
    files: DataKey,
    others: ReadonlyMap<string, Shapes>,
  ): Shapes {
    const record = (fields: Record<string, Shapes>) => [
      new Dictionary(Object.entries(fields), [], true),
    ];
    const subcharts = node.children.map(
      ({ name }) => [name, others.get([...prefix, name].join('/')) ?? []] as const,
    );
    return record({
      Values: [this.keyAt(prefix)],
      Files: [files],
      Subcharts: record(Object.fromEntries(subcharts)),
      Chart: record({ ...unknownFields, Name: constant(node.name) }),
      Template: record({
        Name: anything,
        BasePath: constant(`${pathOf(this.root, prefix)}/templates`),
      }),
      Release: anything,
      Capabilities: anything,
    });
  }

  /** Helm itself reads the conditions and the tags of dependencies. */
  private noteSwitches(node: ChartNode, prefix: readonly string[]): void {
    for (const { condition, tags } of node.dependencies ?? []) {
      const conditions = condition
        .split(',')
        .filter(Boolean)
        .map((one) => [...prefix, ...one.trim().split('.')]);
      for (const path of [...conditions, ...tags.map((tag) => ['tags', tag])])
        for (const index of path.keys())
          this.reader.reads.useOf(this.keyAt(path.slice(0, index + 1)));
    }
  }

  private keyAt(path: readonly string[]): DataKey {
    return path.reduce((key, name) => key.child(name), this.values);
  }
}

function templateTextsIn(value: Value, path: KeyPath): TemplateText[] {
  if (typeof value === 'string') return value.includes('{{') ? [{ path, text: value }] : [];
  if (!holdsBraces(value)) return [];
  return entriesOf(value).flatMap(([step, item]) => {
    const inner = [...path, step];
    return [...templateTextsIn(String(step), inner), ...templateTextsIn(item, inner)];
  });
}

function templateDataWithin(reads: Reads, key: DataKey): Shapes {
  const below = [...key.children.values()].flatMap((child) => templateDataWithin(reads, child));
  return [...new Set([...(reads.uses.get(key)?.templateData ?? []), ...below])];
}
