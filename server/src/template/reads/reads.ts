// Collects what templates may do with each place in their data.
import { cached } from '../../../../common/src/collections';
import type { Span } from '../../text/spans';
import { computedFile } from '../ast';
import { formatValue } from '../go/format';
import {
  anyKey,
  constant,
  constantsOf,
  Constant,
  DataKey,
  Derived,
  Dictionary,
  List,
  union,
  unionOf,
  within,
  type Shape,
  type Shapes,
  type Step,
} from './shapes';

export interface KeyUse {
  /** The places that name it, or that take it whole. */
  readonly sites: Set<Span>;
  /** It is printed or handed to a function, so all that it holds matters. */
  isWhole: boolean;
  /** Whether it is empty matters. */
  isTested: boolean;
  /** The data with which `tpl` may render its text. */
  templateData: Shapes;
}

export class Reads {
  /** A key is here if a template may read it in any way. */
  readonly uses = new Map<DataKey, KeyUse>();
  /** The serial of each map that has changed, in order, or -1 for a part of the data. */
  readonly changes: number[] = [];
  /** Counts the changes to the data itself. */
  dataVersion = 0;
  /** Stands in for the places in a text that is in no file. */
  tplCall: Span | undefined;

  /** What the shapes hold under any of `keys`. */
  field(shapes: Shapes, keys: Shapes, site: Span): Shapes {
    const indexes = constantsOf(keys);
    if (indexes?.every((index) => typeof index === 'bigint') && shapes.every(isExactList))
      return unionOf(
        shapes.flatMap(({ items }) => indexes.map((index) => items.at(Number(index)) ?? [])),
      );
    return unionOf(stepsOf(keys).map((step) => this.step(shapes, step, site)));
  }

  step(shapes: Shapes, step: Step, site: Span): Shapes {
    const below = (shape: Shape): Shapes => {
      if (shape instanceof DataKey) {
        this.useOf(shape.child(step), site);
        // What was added under a key that only a run could name may be under this one, and the other way round.
        const mayBeSame = (other: DataKey) =>
          step === anyKey || other === shape.children.get(anyKey);
        return [shape.child(step), ...[...shape.changed].filter(mayBeSame)];
      }
      if (shape instanceof List) return unionOf(shape.items);
      if (!(shape instanceof Dictionary)) return shape instanceof Derived ? [shape] : [];
      const { fields } = shape;
      if (step === anyKey) return unionOf([...fields.values()]);
      return union(fields.get(step) ?? [], fields.get(anyKey) ?? []);
    };
    return unionOf(withBases(shapes).map(below));
  }

  /** The keys of maps, or the indexes of lists. */
  keysOf(shapes: Shapes, site: Span): Shapes {
    const keys = withBases(shapes).map((shape) =>
      shape instanceof Dictionary && !shape.fields.has(anyKey)
        ? [...shape.fields.keys()].flatMap((key) => constant(String(key)))
        : [new Derived(this.step([shape], anyKey, site))],
    );
    return unionOf(keys);
  }

  test(shapes: Shapes): void {
    for (const shape of withBases(shapes))
      if (shape instanceof DataKey) this.useOf(shape).isTested = true;
  }

  /** Notes that all of the shapes' content matters, and gives what is made of it. */
  takeWhole(shapes: Shapes, site: Span, pieces?: readonly string[]): Shapes {
    for (const shape of within(shapes))
      if (shape instanceof DataKey) this.useOf(shape, site).isWhole = true;
    return [new Derived(shapes, pieces)];
  }

  /** Notes that `tpl` renders a text, and gives the templates that are spelt out in it. */
  renderAsTemplate({ from }: Derived, data: Shapes): string[] {
    return from.flatMap((source) => {
      if (source instanceof Constant) return formatValue(source.value);
      const use = this.useOf(source);
      [use.isWhole, use.templateData] = [true, union(use.templateData, data)];
      return [];
    });
  }

  /**
   * Adds to what maps may hold, under `keys`, or without them as a merge does. It gives false where we
   * cannot tell which map is meant.
   */
  change(maps: Shapes, added: Shapes, keys?: Shapes): boolean {
    for (const target of maps) {
      const map = target instanceof DataKey ? target.toChange() : target;
      if (!(map instanceof Dictionary)) continue;
      map.isExact = false;
      const grown = (before: Shapes) => {
        const after = union(before, added);
        if (after === before) return before;
        map.version++;
        this.changes.push(target === map ? map.serial : -1);
        if (target !== map) this.dataVersion++;
        return after;
      };
      if (!keys) map.bases = grown(map.bases);
      else
        for (const step of stepsOf(keys)) map.fields.set(step, grown(map.fields.get(step) ?? []));
    }
    return !maps.some((target) => target instanceof Derived);
  }

  useOf(key: DataKey, site?: Span): KeyUse {
    const use = cached(this.uses, key, () => {
      return { sites: new Set<Span>(), isWhole: false, isTested: false, templateData: [] };
    });
    const place = site?.file === computedFile ? this.tplCall : site;
    if (place) use.sites.add(place);
    return use;
  }
}

export function stepsOf(keys: Shapes): Step[] {
  const names = constantsOf(keys);
  return names?.every((name) => typeof name === 'string') ? names : [anyKey];
}

export function isExactList(shape: Shape): shape is List {
  return shape instanceof List && shape.isExact;
}

function withBases(shapes: Shapes): Shapes {
  const basesOf = (shape: Shape): Shapes => {
    if (shape instanceof DataKey) return shape.additions ? [shape.additions] : [];
    return shape instanceof Dictionary ? shape.bases : [];
  };
  if (shapes.every((shape) => basesOf(shape).length === 0)) return shapes;
  const found = new Set(shapes);
  for (const shape of found) for (const base of basesOf(shape)) found.add(base);
  return [...found];
}
