// What a value may be when a template is read without running it. A list of shapes says "any of these".
import { cached } from '../../../../common/src/collections';
import { spend } from '../budget';
import { formatValue } from '../go/format';
import type { Value } from '../values';

export type Shape = DataKey | Constant | Dictionary | List | Derived;
export type Shapes = readonly Shape[];

let serial = 0;

/** The number that the next shape will get. Those made earlier have lower ones. */
export const nextSerial = (): number => serial;

/** The step to a key that only a run could name, or to an item of a list. */
export const anyKey = Symbol('any key');
export type Step = string | typeof anyKey;

/** A place in the data whose reads we want to know. There is one object for each place. */
export class DataKey {
  readonly serial = serial++;
  readonly children = new Map<Step, DataKey>();

  child(step: Step): DataKey {
    return cached(this.children, step, () => new DataKey());
  }
}

/** A scalar that the template itself spells out. These tell which key or definition is meant. */
export class Constant {
  constructor(readonly value: Value) {}
}

/** A map that a template made, or the top of its data. Changes only ever add to what it may hold. */
export class Dictionary {
  readonly serial = serial++;
  readonly fields: Map<Step, Shapes>;
  /** Counts its changes. */
  version = 0;

  constructor(
    fields: Iterable<readonly [Step, Shapes]> = [],
    /** The maps that it copies or was merged with. */
    public bases: Shapes = [],
    /** Set for the top of the data, which is too large to compare by its content. */
    readonly isTop = false,
  ) {
    this.fields = new Map(fields);
  }
}

export class List {
  constructor(
    readonly items: readonly Shapes[],
    /** Set where it has just these items, in this order. */
    readonly isExact: boolean,
  ) {}
}

/** Any other value. What it was made of has been noted as read, and is kept in case it gets to `tpl`. */
export class Derived {
  readonly serial = serial++;

  constructor(
    readonly from: Shapes = [],
    /** For a text that `print` or `printf` made, the known pieces of it, in order. */
    readonly pieces: readonly string[] = [],
  ) {}
}

export const anything: Shapes = [new Derived()];
export const constant = (value: Value): Shapes => [new Constant(value)];

/** Past this many, alternatives that are spelt out are given up for `anything`. */
export const mostAlternatives = 24;

/** It gives `first` itself where `second` adds nothing. */
export function union(first: Shapes, second: Shapes): Shapes {
  if (first === second || first.length === 0) return second;
  spend((first.length * second.length) / 4);
  const isNew = (shape: Shape) =>
    shape instanceof Constant
      ? !first.some((one) => one instanceof Constant && one.value === shape.value)
      : !first.includes(shape);
  const added = second.filter(isNew);
  if (added.length === 0) return first;
  const all = [...first, ...added];
  return all.length > mostAlternatives ? blurred(all) : all;
}

export const unionOf = (all: readonly Shapes[]): Shapes => all.reduce(union, []);

/** The same with no constants and no exact lists, so that a loop cannot go on making new ones. */
export function blurred(shapes: Shapes): Shapes {
  const lists = shapes.filter((shape) => shape instanceof List);
  const texts = shapes.filter((shape) => shape instanceof Constant || shape instanceof Derived);
  return [
    ...shapes.filter((shape) => shape instanceof DataKey || shape instanceof Dictionary),
    ...(lists.length > 0
      ? [new List([blurred(unionOf(lists.flatMap(({ items }) => items)))], false)]
      : []),
    ...(texts.length > 0 ? [new Derived(texts)] : []),
  ];
}

/** Every value that it can be, if all of them are spelt out. */
export function constantsOf(shapes: Shapes): Value[] | undefined {
  const values: Value[] = [];
  for (const shape of shapes) {
    const own =
      shape instanceof Constant
        ? [shape.value]
        : shape instanceof List && shape.isExact && combinations(shape.items);
    if (!own) return undefined;
    values.push(...own);
  }
  return values.length > 0 ? values : undefined;
}

/** Every way to pick one constant for each, if there are few. */
export function combinations(each: readonly Shapes[]): Value[][] | undefined {
  let ways: Value[][] = [[]];
  for (const shapes of each) {
    const values = constantsOf(shapes);
    if (!values || ways.length * values.length > mostAlternatives) return undefined;
    ways = ways.flatMap((way) => values.map((value) => [...way, value]));
  }
  return ways;
}

/** Everything that the shapes hold at any depth, and they themselves. `enters` can keep it out of some. */
export function within(shapes: Shapes, enters: (shape: Shape) => boolean): Set<Shape> {
  // A set is iterated as it grows, and takes nothing twice, so a map that holds itself does no harm.
  const found = new Set(shapes);
  for (const shape of found) {
    spend(1);
    if (enters(shape)) for (const inner of partsOf(shape)) found.add(inner);
  }
  return found;
}

function partsOf(shape: Shape): Shapes {
  if (shape instanceof Dictionary) return [...[...shape.fields.values()].flat(), ...shape.bases];
  if (shape instanceof List) return shape.items.flat();
  return shape instanceof Derived ? shape.from : [];
}

/** A text that is equal for shapes of which a template would read the same. */
export function signatureOf(shapes: Shapes, around: readonly Shape[] = []): string {
  spend(1 + shapes.length);
  const one = (shape: Shape): string => {
    const inner = (parts: Shapes) => signatureOf(parts, [...around, shape]);
    if (shape instanceof Constant)
      return JSON.stringify(`${typeof shape.value} ${formatValue(shape.value)}`);
    if (shape instanceof List) return `[${shape.isExact} ${shape.items.map(inner).join(' ')}]`;
    if (!(shape instanceof Dictionary)) return String(shape.serial);
    if (shape.isTop || around.includes(shape)) return `${shape.serial}.${shape.version}`;
    const fields = [...shape.fields].map(
      ([key, value]) => `${JSON.stringify(key)}:${inner(value)}`,
    );
    return `{${fields.join(' ')} ${inner(shape.bases)}}`;
  };
  return shapes.map(one).join('|');
}
