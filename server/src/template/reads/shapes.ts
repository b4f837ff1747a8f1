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
  /** What templates have set in it or merged into it. */
  additions: Dictionary | undefined;
  /** The children that have additions, at any depth. */
  readonly changed = new Set<DataKey>();

  constructor(readonly parent?: DataKey) {}

  child(step: Step): DataKey {
    return cached(this.children, step, () => new DataKey(this));
  }

  toChange(): Dictionary {
    this.parent?.changed.add(this);
    this.parent?.toChange();
    return (this.additions ??= new Dictionary([], [], true));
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
  /** Set while it has just its `fields`, all of which have names. */
  isExact = false;

  constructor(
    fields: Iterable<readonly [Step, Shapes]> = [],
    /** The maps that it copies or was merged with. */
    public bases: Shapes = [],
    /** Set for one that all templates share, which is too large to compare by its content. */
    readonly isShared = false,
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
  /** The outermost places in the data, and texts with actions. */
  readonly from: readonly (DataKey | Constant)[];
  readonly signature: string;

  constructor(
    from: Shapes = [],
    /** For a text that `print` or `printf` made, the known pieces of it, in order. */
    readonly pieces: readonly string[] = [],
  ) {
    const held = [...within(from)];
    const all = new Set(held.flatMap((one): Shapes => (one instanceof Derived ? one.from : [one])));
    const isCovered = ({ parent }: DataKey): boolean =>
      parent !== undefined && (all.has(parent) || isCovered(parent));
    this.from = [...all].filter((one): one is DataKey | Constant =>
      one instanceof Constant
        ? typeof one.value === 'string' && one.value.includes('{{')
        : one instanceof DataKey && !isCovered(one),
    );
    const sources = this.from.map((one) => (one instanceof DataKey ? one.serial : one.value));
    this.signature = JSON.stringify([[...new Set(sources)].sort(), pieces]);
  }
}

export const anything: Shapes = [new Derived()];
export const constant = (value: Value): Shapes => [new Constant(value)];

/** Past this many, alternatives that are spelt out are given up for `anything`. */
export const mostAlternatives = 24;

/** It gives `first` itself where `second` adds nothing. */
export function union(first: Shapes, second: Shapes): Shapes {
  if (first === second || first.length === 0) return second;
  spend((first.length * second.length) / 4);
  const added = second.filter((shape) => !first.some((one) => isSame(one, shape)));
  if (added.length === 0) return first;
  const all = [...first, ...added];
  return all.length > mostAlternatives ? blurred(all) : all;
}

export function isSame(a: Shape, b: Shape): boolean {
  if (a instanceof Constant) return b instanceof Constant && a.value === b.value;
  if (a instanceof Derived) return b instanceof Derived && a.signature === b.signature;
  if (a === b || !(a instanceof List && b instanceof List)) return a === b;
  const isAt = (item: Shapes, index: number, other = b.items[index] ?? []) =>
    item.length === other.length && union(item, other) === item;
  return (
    a.isExact === b.isExact &&
    a.items.length === b.items.length &&
    a.items.every((item, index) => isAt(item, index))
  );
}

export const unionOf = (all: readonly Shapes[]): Shapes => all.reduce(union, []);

/** The same with no constants and no exact lists, so that a loop cannot go on making new ones. */
export function blurred(shapes: Shapes): Shapes {
  const lists = shapes.filter((shape) => shape instanceof List);
  const texts = shapes.filter((shape) => shape instanceof Constant || shape instanceof Derived);
  // A loop may add a new map to a list in each round. Those that hold no part of the data need not be told apart.
  const items = unionOf(lists.flatMap((list) => list.items)).map((item) =>
    item instanceof Dictionary &&
    item.isExact &&
    ![...within([item])].some((one) => one instanceof DataKey)
      ? new Derived([item])
      : item,
  );
  return [
    ...shapes.filter((shape) => shape instanceof DataKey || shape instanceof Dictionary),
    ...(lists.length > 0 ? [new List([blurred(items)], false)] : []),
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
export function within(shapes: Shapes, enters: (shape: Shape) => boolean = () => true): Set<Shape> {
  // A set is iterated as it grows, and takes nothing twice, so a map that holds itself does no harm.
  const found = new Set(shapes);
  for (const shape of found) {
    spend(1);
    if (enters(shape))
      for (const part of partsOf(shape)) for (const inner of part) found.add(inner);
  }
  return found;
}

function partsOf(shape: Shape): readonly Iterable<Shape>[] {
  if (shape instanceof Dictionary) return [...shape.fields.values(), shape.bases];
  if (shape instanceof List) return shape.items;
  return shape instanceof DataKey && shape.additions ? [[shape.additions], shape.changed] : [];
}

/** A text that is equal for shapes of which a template would read the same. */
export function signatureOf(shapes: Shapes, seen = new Map<Shape, number>()): string {
  spend(1 + shapes.length);
  const one = (shape: Shape): string => {
    const inner = (parts: Shapes) => signatureOf(parts, seen);
    if (shape instanceof Constant)
      return JSON.stringify(`${typeof shape.value} ${formatValue(shape.value)}`);
    if (shape instanceof List) return `[${shape.isExact} ${shape.items.map(inner).join(' ')}]`;
    if (shape instanceof Derived) return shape.signature;
    if (shape instanceof DataKey) return String(shape.serial);
    if (shape.isShared) return `${shape.serial}.${shape.version}`;
    if (seen.has(shape)) return `#${seen.get(shape)}`;
    seen.set(shape, seen.size);
    const fields = [...shape.fields].map(
      ([key, value]) => `${JSON.stringify(key)}:${inner(value)}`,
    );
    return `{${fields.join(' ')} ${inner(shape.bases)}}`;
  };
  return shapes.map(one).join('|');
}
