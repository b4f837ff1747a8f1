// Tells whether a use of a values template has the shape of an earlier render, without rendering all of
// it. Only the statements that would see something else run, and only their lines are compared.
import { cached } from '../../../../common/src/collections';
import {
  outputMark,
  type Statement,
  type Template,
  type TemplateNode,
  type Value,
} from '../../template';
import { folderOf } from '../../text/paths';
import type { Rendered } from '../model';
import type { Reader } from './reader';
import type { Seen } from './recent-renders';
import { FolderRenderer, sensitiveOutputs } from './rendering';
import { differInValues, hasBraces, haveSameSources, withPlainHead } from './same-shape';
import { seeing, wouldSee } from './seen';

export interface StatementRun {
  readonly statement: Statement;
  readonly rendered: Rendered;
  readonly outputs: readonly string[];
  readonly secrets: readonly string[];
  readonly seen: Seen;
}

/** Runs statements with the data of one use, each at most once. */
export class StatementRunner {
  private readonly runs = new Map<Statement, StatementRun | undefined>();

  constructor(
    private readonly reader: Reader,
    private readonly data: Value,
  ) {}

  /** Undefined for one that fails or changes its data, which only a whole render can tell the effect of. */
  run(statement: Statement): StatementRun | undefined {
    return cached(this.runs, statement, () => {
      const { reader, data } = this;
      const { template, printers } = statement;
      const renderer = new FolderRenderer(reader, folderOf(template.file));
      const run = () => renderer.render(template, data, { inline: true });
      const [rendered, seen] = seeing(reader, data, run, () => renderer.hasUsedPlaces);
      const { rendering } = rendered;
      const outputs = rendering.text.split(outputMark).slice(1);
      if (rendering.faults.length > 0 || rendering.mutated || outputs.length !== printers.length)
        return undefined;
      return { statement, rendered, outputs, seen, secrets: sensitiveOutputs(rendering) };
    });
  }

  wouldRepeat({ seen }: StatementRun): boolean {
    return wouldSee(this.reader, this.data, seen);
  }
}

/** The place of one output of a statement. */
interface Slot {
  readonly run: StatementRun;
  readonly index: number;
}

/** Whole lines, as the template's own text and the outputs between. */
type Row = readonly (string | Slot)[];

/** One render, taken apart into what each statement printed. */
export class Pattern {
  private constructor(
    private readonly runs: readonly StatementRun[],
    /** Rows that differ only in their keys are there once. */
    private readonly rows: ReadonlyMap<StatementRun, ReadonlySet<Row>>,
    private readonly hasBraces: boolean,
  ) {}

  /** Undefined where the statements do not add up to the render, as when an unknown was given a shape. */
  static of(
    { template, rendering }: Rendered,
    statements: readonly Statement[],
    runner: StatementRunner,
  ): Pattern | undefined {
    const runs: StatementRun[] = [];
    const slots = new Map<TemplateNode, Slot>();
    for (const statement of statements) {
      const run = runner.run(statement);
      if (!run) return undefined;
      runs.push(run);
      for (const [index, nodes] of statement.printers.entries()) {
        const slot = { run, index };
        for (const node of nodes) slots.set(node, slot);
      }
    }
    const whole = partsOf(template, slots);
    if (textOf(whole) !== rendering.text) return undefined;
    return new Pattern(runs, rowsByRun(whole), hasBraces(rendering));
  }

  /** Gives the run of every statement for the runner's data, and the new ones among them, if the shape stays. */
  follow(runner: StatementRunner): Record<'all' | 'fresh', StatementRun[]> | undefined {
    const replaced = new Map<StatementRun, StatementRun>();
    const rows = new Set<Row>();
    for (const before of this.runs) {
      if (runner.wouldRepeat(before)) continue;
      const now = runner.run(before.statement);
      if (!now || !haveSameSources(before.rendered.rendering, now.rendered.rendering))
        return undefined;
      replaced.set(before, now);
      if (now.rendered.rendering.text !== before.rendered.rendering.text)
        for (const row of this.rows.get(before) ?? []) rows.add(row);
    }
    for (const row of rows)
      if (!differInValues(textOf(row), textOf(row, replaced), this.hasBraces)) return undefined;
    return { all: this.runs.map((run) => replaced.get(run) ?? run), fresh: [...replaced.values()] };
  }
}

function partsOf({ nodes }: Template, slots: ReadonlyMap<TemplateNode, Slot>): Row {
  return nodes.map((node) => slots.get(node) ?? (node.kind === 'text' ? node.text : ''));
}

function textOf(row: Row, replaced?: ReadonlyMap<StatementRun, StatementRun>): string {
  const outputOf = ({ run, index }: Slot) => (replaced?.get(run) ?? run).outputs[index];
  return row.map((part) => (typeof part === 'string' ? part : outputOf(part))).join('');
}

function rowsByRun(whole: Row): Map<StatementRun, Set<Row>> {
  const byRun = new Map<StatementRun, Set<Row>>();
  const distinct = new Map<string, Row>();
  const numbers = new Map<Slot, number>();
  const keyOf = (part: string | Slot) =>
    typeof part === 'string' ? part : cached(numbers, part, () => numbers.size);
  let open: (string | Slot)[] = [];
  for (const part of [...whole, '\n']) {
    if (typeof part !== 'string' || !part.includes('\n')) {
      open.push(part);
      continue;
    }
    const written = [...open, part.slice(0, part.indexOf('\n'))].map((one, index) =>
      index === 0 && typeof one === 'string' ? withPlainHead(one) : one,
    );
    const row = cached(distinct, JSON.stringify(written.map(keyOf)), () => written);
    for (const one of row)
      if (typeof one !== 'string') cached(byRun, one.run, () => new Set()).add(row);
    open = [part.slice(part.lastIndexOf('\n') + 1)];
  }
  return byRun;
}
