// A place among a release's values, with all that a chart and its subcharts declare and read there.
import type { KeyPath } from '../../state/schema';
import {
  anyKey,
  type DataKey,
  type KeyUse,
  type Reads,
  type Shapes,
  type Value,
} from '../../template';
import type { Span } from '../../text/spans';
import { textOfFile, type ChartFile } from '../model/chart';
import type { ChartNode } from '../values/dependencies';
import { schemaProperties } from './schema';

interface Knowledge {
  /** The places in the templates' data that stand for this one. */
  readonly keys: readonly DataKey[];
  readonly defaults: readonly Value[];
  readonly schemas: readonly { readonly file: ChartFile; readonly path: KeyPath }[];
  /** The uses of the places above that take all that they hold. */
  readonly above: readonly KeyUse[];
  /** Set at the top of a chart's or a subchart's values. */
  readonly node?: ChartNode | undefined;
}

/** Through these methods of `.Values`, a template can get at any value. */
const methods = ['AsMap', 'YAML', 'Table', 'PathValue'];

export class KeyCursor {
  private constructor(
    private readonly reads: readonly Reads[],
    private readonly known: Knowledge,
  ) {}

  static atTop(reads: readonly Reads[], values: DataKey, node: ChartNode): KeyCursor {
    return new KeyCursor(
      reads,
      entering({ keys: [values], defaults: [], schemas: [], above: [] }, node),
    );
  }

  at(path: KeyPath): KeyCursor {
    return path.reduce((cursor: KeyCursor, step) => cursor.step(step), this);
  }

  step(step: string | number): KeyCursor {
    // Helm hands a chart's globals down to all its subcharts.
    const sources = step === 'global' && this.known.node ? this.withSubcharts() : [this];
    const steps = sources.map((cursor) => cursor.below(step));
    const all = <Item>(pick: (known: Knowledge) => readonly Item[]) => [
      ...new Set(steps.flatMap(pick)),
    ];
    const node = this.known.node?.children.find(({ name }) => name === step);
    const known = {
      keys: all(({ keys }) => keys),
      defaults: all(({ defaults }) => defaults),
      schemas: all(({ schemas }) => schemas),
      above: all(({ above }) => above),
    };
    return new KeyCursor(this.reads, node ? entering(known, node) : known);
  }

  /** Whether all that it holds matters, since it or a place above is passed on whole. */
  get isWhole(): boolean {
    return this.wholeUses().length > 0;
  }

  /** Whether a template may read it, or `values.yaml` has it. A schema is asked by `names`. */
  get isKnown(): boolean {
    return this.isRead || this.hasDefault;
  }

  get isRead(): boolean {
    const { node, above } = this.known;
    return node !== undefined || above.length > 0 || this.uses().length > 0;
  }

  /** Whether it matters if this map is empty. */
  get isTested(): boolean {
    return this.uses().some(({ isTested }) => isTested);
  }

  /** Whether `values.yaml` has it. */
  get hasDefault(): boolean {
    return this.known.defaults.length > 0;
  }

  /** Whether `values.yaml` gives it entries. */
  get hasDefaultEntries(): boolean {
    return this.known.defaults.some((value) => value instanceof Map && value.size > 0);
  }

  /** The data with which `tpl` may render the texts here. */
  get templateData(): Shapes {
    return [
      ...new Set([...this.known.above, ...this.uses()].flatMap(({ templateData }) => templateData)),
    ];
  }

  /** The places in templates that name it, or that take it along with what is around it. */
  sites(): Span[] {
    const named = this.uses().flatMap(({ sites }) => [...sites]);
    return [
      ...new Set(named.length > 0 ? named : this.known.above.flatMap(({ sites }) => [...sites])),
    ];
  }

  /** The keys below it that templates read by name. */
  namesRead(): string[] {
    const { keys, node } = this.known;
    const names = keys.flatMap(({ children }) =>
      [...children].flatMap(([name, key]) =>
        name !== anyKey && this.usesOf(key).length > 0 ? name : [],
      ),
    );
    return [...new Set(node ? names.filter((name) => !methods.includes(name)) : names)];
  }

  /** At the top, the only keys that can sway Helm's result. Undefined where any key can. */
  namesThatMatter(): ReadonlySet<string> | undefined {
    const { keys, node, schemas } = this.known;
    const isOpen =
      this.isWhole || this.isTested || keys.some(({ children }) => children.has(anyKey));
    if (!node || isOpen || schemas.length > 0) return undefined;
    return new Set([...this.namesRead(), ...node.children.map(({ name }) => name), 'global']);
  }

  /** The keys below it that are read or declared. */
  names(): string[] {
    const { defaults, schemas, node } = this.known;
    const declared = [
      ...defaults.flatMap((value) => (value instanceof Map ? [...value.keys()] : [])),
      ...(node?.children.map(({ name }) => name) ?? []),
      ...schemas.flatMap(({ file, path }) =>
        schemaProperties(textOfFile(file), path).map(({ name }) => name),
      ),
    ];
    return [...new Set([...declared, ...this.namesRead()])];
  }

  private below(step: string | number): Knowledge {
    const { keys, defaults, schemas } = this.known;
    const steps = [anyKey, String(step)] as const;
    const inside = (value: Value): Value[] => {
      if (Array.isArray(value)) return typeof step === 'number' ? value : [];
      const found = value instanceof Map ? value.get(String(step)) : undefined;
      return found === undefined ? [] : [found];
    };
    return {
      keys: keys.flatMap(({ children }) => steps.flatMap((one) => children.get(one) ?? [])),
      defaults: defaults.flatMap(inside),
      schemas: schemas.map(({ file, path }) => ({ file, path: [...path, step] })),
      above: this.wholeUses(),
    };
  }

  private withSubcharts(): KeyCursor[] {
    const children = this.known.node?.children.filter(({ name }) => name !== 'global') ?? [];
    return [this, ...children.flatMap(({ name }) => this.step(name).withSubcharts())];
  }

  private wholeUses(): KeyUse[] {
    const { above, keys, node } = this.known;
    const called = node
      ? keys.flatMap(({ children }) => methods.flatMap((name) => children.get(name) ?? []))
      : [];
    return [
      ...above,
      ...this.uses().filter(({ isWhole }) => isWhole),
      ...called.flatMap((key) => this.usesOf(key)),
    ];
  }

  private uses(): KeyUse[] {
    return this.known.keys.flatMap((key) => this.usesOf(key));
  }

  private usesOf(key: DataKey): KeyUse[] {
    return this.reads.flatMap(({ uses }) => uses.get(key) ?? []);
  }
}

function entering(known: Knowledge, node: ChartNode): Knowledge {
  const { values, schema } = node.chart;
  const schemas = schema ? [...known.schemas, { file: schema, path: [] }] : known.schemas;
  return { ...known, defaults: [...known.defaults, values], schemas, node };
}
