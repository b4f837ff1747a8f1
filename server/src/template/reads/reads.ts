// Collects what templates may do with each place in their data.
import { cached } from '../../../../common/src/collections';
import type { Span } from '../../text/spans';
import { computedFile } from '../ast';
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
  /** The serial of each map that has changed, in order. */
  readonly changes: number[] = [];

  /** What the shapes hold under any of `keys`. */
  field(shapes: Shapes, keys: Shapes, site: Span): Shapes {
    return unionOf(stepsOf(keys).map((step) => this.step(shapes, step, site)));
  }

  step(shapes: Shapes, step: Step, site: Span): Shapes {
    const below = (shape: Shape): Shapes => {
      if (shape instanceof DataKey) {
        this.useOf(shape.child(step), site);
        return [shape.child(step)];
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
    for (const shape of within(shapes, (one) => !(one instanceof Derived)))
      if (shape instanceof DataKey) this.useOf(shape, site).isWhole = true;
    return [new Derived(shapes, pieces)];
  }

  /** Notes that `tpl` renders the shapes, and gives the templates that are spelt out among them. */
  renderAsTemplate(shapes: Shapes, data: Shapes): string[] {
    return [...within(shapes, () => true)].flatMap((shape) => {
      if (shape instanceof DataKey) {
        const use = this.useOf(shape);
        use.templateData = union(use.templateData, data);
      }
      const text = shape instanceof Constant && shape.value;
      return typeof text === 'string' && text.includes('{{') ? text : [];
    });
  }

  /**
   * Adds to what maps may hold, under `keys`, or without them as a merge does. It gives false where a
   * map is part of the data, in which we do not follow changes.
   */
  change(maps: Shapes, added: Shapes, keys?: Shapes): boolean {
    for (const map of maps) {
      if (!(map instanceof Dictionary)) continue;
      const grown = (before: Shapes) => {
        const after = union(before, added);
        if (after === before) return before;
        map.version++;
        this.changes.push(map.serial);
        return after;
      };
      if (!keys) map.bases = grown(map.bases);
      else
        for (const step of stepsOf(keys)) map.fields.set(step, grown(map.fields.get(step) ?? []));
    }
    return maps.every((map) => map instanceof Dictionary || map instanceof Constant);
  }

  useOf(key: DataKey, site?: Span): KeyUse {
    const use = cached(this.uses, key, () => {
      return { sites: new Set<Span>(), isWhole: false, isTested: false, templateData: [] };
    });
    if (site && site.file !== computedFile) use.sites.add(site);
    return use;
  }
}

export function stepsOf(keys: Shapes): Step[] {
  const names = constantsOf(keys);
  return names?.every((name) => typeof name === 'string') ? names : [anyKey];
}

function withBases(shapes: Shapes): Shapes {
  if (!shapes.some((shape) => shape instanceof Dictionary && shape.bases.length > 0)) return shapes;
  const found = new Set(shapes);
  for (const shape of found)
    if (shape instanceof Dictionary) for (const base of shape.bases) found.add(base);
  return [...found];
}
